#pragma once

#include <filesystem>

namespace glinda::sparse {

struct Options {
  std::filesystem::path file;
  bool json = false;
  /// How often the kernel runs, through Glinda and through plain Kokkos. 0 means for about half a second.
  int runs = 0;
};

void run_spmv(const Options& options);
void run_pagerank(const Options& options);
void run_triangles(const Options& options);

}  // namespace glinda::sparse
