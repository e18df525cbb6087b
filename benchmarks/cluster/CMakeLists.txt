if(NOT TARGET glinda::mpi)
  return()
endif()

add_library(glinda_bench_many_ranks STATIC many_ranks.cpp)
glinda_target(glinda_bench_many_ranks)
target_link_libraries(glinda_bench_many_ranks PRIVATE glinda_bench_suite glinda_core)

glinda_benchmark(cluster LIBRARIES glinda::mpi glinda_mpirun glinda_bench_many_ranks)
