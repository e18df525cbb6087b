find_package(PkgConfig REQUIRED)
pkg_search_module(StarPU REQUIRED IMPORTED_TARGET starpu-1.4 starpu-1.3)

# The peers need no Kokkos.
add_library(glinda_task_peers STATIC openmp_tasks.cpp starpu_tasks.cpp)
glinda_target(glinda_task_peers)
glinda_kernel_flags(glinda_task_peers)
target_link_libraries(glinda_task_peers PRIVATE PkgConfig::StarPU OpenMP::OpenMP_CXX glinda_app_files glinda_bench_suite)

glinda_benchmark(pool SOURCES graphs.cpp mixes.cpp targets.cpp LIBRARIES glinda_task_peers)
set_target_properties(bench-pool PROPERTIES UNITY_BUILD ON)

if("CUDA" IN_LIST Kokkos_DEVICES)
  glinda_timed_program(bench-gpu-pool SOURCES gpu_pool.cpp)
endif()
