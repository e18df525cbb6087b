find_package(nlohmann_json 3.9 REQUIRED)
glinda_test(sparse
  SOURCES files_test.cpp kernels_test.cpp
  LIBRARIES glinda_kokkos_main glinda_sparse glinda_matrix_files nlohmann_json::nlohmann_json
  PROGRAMS glinda-sparse)
