#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kernels/sparse/matrix.hpp"

namespace glinda::bench {

struct MatrixCase {
  std::string name;
  std::function<sparse::Matrix()> make;
};

/// The real matrices, where the data folder has them, and generated ones of 10^4 to `max_entries` entries.
std::vector<MatrixCase> matrix_cases(double max_entries);

/// The longest row has over ten times the mean length.
bool is_skewed(const sparse::Matrix& matrix);

}  // namespace glinda::bench
