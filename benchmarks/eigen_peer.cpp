#include "benchmarks/eigen_peer.hpp"

#include <Eigen/SparseCore>

namespace glinda::bench {

// NOLINTNEXTLINE(readability-non-const-parameter): y is written through the map
void multiply_with_eigen(const sparse::Matrix& matrix, const double* x, double* y) {
  const Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor>> a(
      matrix.rows, matrix.columns, matrix.entries(), matrix.starts.data(), matrix.indices.data(),
      matrix.values.data());
  Eigen::Map<Eigen::VectorXd>(y, matrix.rows).noalias() =
      a * Eigen::Map<const Eigen::VectorXd>(x, matrix.columns);
}

}  // namespace glinda::bench
