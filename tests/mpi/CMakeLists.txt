set(sources balancer_test.cpp node_choice_test.cpp)
if(NOT TARGET glinda::mpi)
  glinda_test(cluster SOURCES ${sources} LIBRARIES glinda_core GTest::gtest_main)
  return()
endif()

add_library(glinda_mpirun INTERFACE)
target_compile_definitions(glinda_mpirun INTERFACE GLINDA_MPIRUN="${MPIEXEC_EXECUTABLE}")

add_executable(example-cluster ../../examples/cluster.cpp)
target_link_libraries(example-cluster PRIVATE glinda::mpi)

# These tests run on every rank, so test-cluster starts them.
add_executable(test-ranks ranks_main.cpp failure_test.cpp loop_test.cpp rows_test.cpp)
glinda_target(test-ranks)
set_target_properties(test-ranks PROPERTIES UNITY_BUILD ON)
target_link_libraries(test-ranks PRIVATE glinda::mpi glinda_kokkos_session GTest::gmock)

glinda_test(cluster
  SOURCES ${sources} launch_test.cpp staging_test.cpp ../../glinda/mpi/runtime/staging.cpp
  LIBRARIES glinda_core glinda_mpirun GTest::gtest_main
  PROGRAMS test-ranks example-cluster glinda-acoustic)
