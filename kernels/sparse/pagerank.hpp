#pragma once

#include <vector>

#include "kernels/sparse/spmv.hpp"

namespace glinda::sparse {

/// PageRank with damping 0.85. An entry in row i and column j is a link from i to j, whatever its value, and
/// a vertex without links leads to all.
class PageRank {
 public:
  struct Result {
    /// They sum to 1.
    std::vector<double> ranks;
    int iterations = 0;
  };

  /// The graph must be square.
  explicit PageRank(const Matrix& graph);

  /// Iterates until the ranks change by less than 1e-10 in all.
  Result solve(Engine engine = Engine::glinda);

 private:
  Matrix incoming_;
  /// 1 over the number of links that leave each vertex, or 0.
  std::vector<double> per_link_;
  Spmv product_;
};

}  // namespace glinda::sparse
