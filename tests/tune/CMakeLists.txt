add_executable(test-plain-program plain_program.cpp)
glinda_target(test-plain-program)
target_link_libraries(test-plain-program PRIVATE Kokkos::kokkos)

add_executable(test-endless-program endless_program.cpp)
glinda_target(test-endless-program)
target_link_libraries(test-endless-program PRIVATE glinda)

find_package(nlohmann_json 3.9 REQUIRED)
glinda_test(tune
  SOURCES tune_test.cpp
  LIBRARIES glinda_core nlohmann_json::nlohmann_json GTest::gtest_main
  PROGRAMS glinda-tune example-one_word test-plain-program test-endless-program)
