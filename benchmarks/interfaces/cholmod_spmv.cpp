// The peer of 'glinda-sparse spmv': reads a Matrix Market file from standard input, and multiplies as often
// as its argument says.

#include <suitesparse/cholmod.h>

#include <array>
#include <cstdio>

#include "apps/common/numbers.hpp"

int main(int argc, char** argv) {
  cholmod_common common{};
  cholmod_start(&common);
  cholmod_sparse* matrix = cholmod_read_sparse(stdin, &common);
  if (argc != 2 || matrix == nullptr) return 1;
  cholmod_dense* x = cholmod_ones(matrix->ncol, 1, CHOLMOD_REAL, &common);
  cholmod_dense* y = cholmod_zeros(matrix->nrow, 1, CHOLMOD_REAL, &common);
  std::array<double, 2> one{1, 0};
  std::array<double, 2> zero{0, 0};
  for (int runs = glinda::apps::to_number<int>(argv[1]).value_or(1); runs > 0; --runs)
    cholmod_sdmult(matrix, 0, one.data(), zero.data(), x, y, &common);
  std::printf("%g\n", *static_cast<const double*>(y->x));
  return common.status;
}
