find_package(ZLIB REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_library(GLINDA_CHOLMOD_LIBRARY cholmod REQUIRED)

add_library(glinda_matrix_files STATIC lines.cpp matrix_reader.cpp)
glinda_target(glinda_matrix_files)
target_link_libraries(glinda_matrix_files PUBLIC glinda_matrix PRIVATE fmt::fmt Threads::Threads ZLIB::ZLIB
  ${GLINDA_CHOLMOD_LIBRARY})

add_library(glinda_sparse_commands STATIC commands.cpp)
glinda_target(glinda_sparse_commands)
target_compile_options(glinda_sparse_commands PRIVATE -O1)
target_link_libraries(glinda_sparse_commands PRIVATE
  glinda_sparse glinda_matrix_files glinda_kokkos_session fmt::fmt nlohmann_json::nlohmann_json)

glinda_program(glinda-sparse main.cpp glinda_sparse_commands)
