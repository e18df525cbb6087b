#pragma once

#include "kernels/sparse/matrix.hpp"

namespace glinda::bench {

/// Eigen's product, with OpenMP. It is in a file of its own to keep Eigen away from nvcc.
void multiply_with_eigen(const sparse::Matrix& matrix, const double* x, double* y);

}  // namespace glinda::bench
