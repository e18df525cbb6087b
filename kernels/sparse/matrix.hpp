#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace glinda::sparse {

struct Entry {
  int row = 0;
  int column = 0;
  double value = 0;
};

/// Compressed rows. Each row's columns rise, and do not repeat.
struct Matrix {
  int rows = 0;
  int columns = 0;
  std::vector<int> starts{0};
  std::vector<int> indices;
  std::vector<double> values;

  std::int64_t entries() const { return starts.back(); }
  std::span<const int> row(int i) const {
    return {indices.data() + starts[i], indices.data() + starts[i + 1]};
  }
};

/// Sums duplicates. The entries must lie within the size, and be fewer than 2^31.
Matrix make_matrix(int rows, int columns, std::vector<Entry> entries);

/// The transpose's pattern: row j lists the rows that have column j, each with value 1.
Matrix incoming_links(const Matrix& graph);

/// The simple undirected graph of a square matrix, with each edge once, from its end of lower degree.
/// Vertices are renumbered by degree. No vertex then has more than sqrt(2 * edges) edges leaving it.
Matrix orient_by_degree(const Matrix& graph);

}  // namespace glinda::sparse
