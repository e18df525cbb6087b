add_library(glinda_matrix STATIC matrix.cpp)
glinda_target(glinda_matrix)

add_library(glinda_sparse STATIC pagerank.cpp sliced_matrix.cpp spmv.cpp triangles.cpp)
glinda_target(glinda_sparse)
glinda_kernel_flags(glinda_sparse)
set_target_properties(glinda_sparse PROPERTIES UNITY_BUILD ON) # Kokkos is then parsed once.
target_link_libraries(glinda_sparse PUBLIC glinda_matrix PRIVATE glinda)
