find_package(benchmark REQUIRED)
find_package(TBB REQUIRED)
find_package(OpenMP REQUIRED)

add_library(glinda_bench_suite STATIC suite.cpp)
glinda_target(glinda_bench_suite)
target_link_libraries(glinda_bench_suite PUBLIC fmt::fmt PRIVATE benchmark::benchmark)

# Glinda and its peers share one set of flags.
function(glinda_timed_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  glinda_target(${name})
  glinda_kernel_flags(${name})
  target_compile_definitions(${name} PRIVATE GLINDA_DATA_DIR="${GLINDA_DATA_DIR}")
  target_link_libraries(${name} PRIVATE
    glinda glinda_bench_suite glinda_kokkos_session TBB::tbb OpenMP::OpenMP_CXX ${arg_LIBRARIES})
endfunction()

# scripts/bench SUITE runs bench-SUITE.
function(glinda_benchmark suite)
  glinda_timed_program(bench-${suite} SOURCES ${suite}.cpp ${ARGN})
endfunction()

glinda_benchmark(rays LIBRARIES glinda_rays glinda_acoustic_files)
glinda_benchmark(flyover LIBRARIES glinda_flyover glinda_acoustic_files glinda_acoustic_program)

glinda_benchmark(policies)

glinda_benchmark(loops)
add_library(glinda_ten_loops OBJECT ten_loops.cpp)
glinda_target(glinda_ten_loops)
target_link_libraries(glinda_ten_loops PRIVATE glinda)
set(compile_script "${CMAKE_CURRENT_BINARY_DIR}/compile_ten_loops.sh")
set(include_flags "'-I$<JOIN:$<TARGET_PROPERTY:glinda_ten_loops,INCLUDE_DIRECTORIES>,' '-I>'")
file(GENERATE OUTPUT "${compile_script}" CONTENT
  "exec '${CMAKE_CXX_COMPILER}' -std=c++20 -O3 -w ${OpenMP_CXX_FLAGS} ${include_flags} \"$@\" -c '${CMAKE_CURRENT_SOURCE_DIR}/ten_loops.cpp' -o /dev/null\n")
target_compile_definitions(bench-loops PRIVATE GLINDA_COMPILE_TEN_LOOPS="${compile_script}")

glinda_benchmark(split SOURCES split_solver.cpp LIBRARIES glinda_core glinda_rays glinda_acoustic_files glinda_test_support
  benchmark::benchmark)

glinda_timed_program(bench-tuning-child SOURCES tuning_child.cpp)
glinda_benchmark(tuning LIBRARIES glinda_core glinda_test_support benchmark::benchmark)
add_dependencies(bench-tuning bench-tuning-child glinda-tune)

find_package(Eigen3 3.3 REQUIRED NO_MODULE)
add_library(glinda_bench_matrices STATIC eigen_peer.cpp matrices.cpp)
glinda_target(glinda_bench_matrices)
glinda_kernel_flags(glinda_bench_matrices)
target_link_libraries(glinda_bench_matrices
  PUBLIC glinda_matrix PRIVATE glinda_matrix_files glinda_test_support fmt::fmt Eigen3::Eigen OpenMP::OpenMP_CXX)
glinda_benchmark(kernels LIBRARIES glinda_sparse glinda_bench_matrices)
# Only one that was installed beside this Kokkos can have been built with it.
find_package(KokkosKernels CONFIG QUIET NO_DEFAULT_PATH HINTS "${Kokkos_DIR}/../KokkosKernels")
if(KokkosKernels_FOUND)
  target_compile_definitions(bench-kernels PRIVATE GLINDA_HAS_KOKKOS_KERNELS)
  target_link_libraries(bench-kernels PRIVATE Kokkos::kokkoskernels)
endif()

add_subdirectory(cluster)
add_subdirectory(interfaces)
add_subdirectory(pool)

if("CUDA" IN_LIST Kokkos_DEVICES)
  find_package(CUDAToolkit REQUIRED)
  glinda_timed_program(bench-gpu-kernels SOURCES gpu_kernels.cpp LIBRARIES glinda_bench_matrices CUDA::cusparse)
  # What scripts/gpu-check packs.
  add_custom_target(gpu-check)
  add_dependencies(gpu-check test-api test-acoustic test-sparse bench-split bench-gpu-kernels bench-gpu-pool)
endif()
