find_package(benchmark REQUIRED)
find_package(TBB REQUIRED)
find_package(OpenMP REQUIRED)

add_library(glinda_bench_suite STATIC suite.cpp)
glinda_target(glinda_bench_suite)
target_link_libraries(glinda_bench_suite PUBLIC fmt::fmt PRIVATE benchmark::benchmark)

# scripts/bench SUITE runs bench-SUITE. Glinda and its peers share one set of flags.
function(glinda_benchmark suite)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(bench-${suite} ${suite}.cpp ${arg_SOURCES})
  glinda_target(bench-${suite})
  glinda_kernel_flags(bench-${suite})
  target_compile_definitions(bench-${suite} PRIVATE GLINDA_DATA_DIR="${GLINDA_DATA_DIR}")
  target_link_libraries(bench-${suite} PRIVATE
    glinda glinda_bench_suite glinda_kokkos_session TBB::tbb OpenMP::OpenMP_CXX ${arg_LIBRARIES})
endfunction()

glinda_benchmark(rays LIBRARIES glinda_rays glinda_acoustic_files)
