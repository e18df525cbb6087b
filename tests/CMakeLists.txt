find_package(GTest REQUIRED)
include(GoogleTest)

add_library(glinda_test_support STATIC support.cpp)
glinda_target(glinda_test_support)
target_link_libraries(glinda_test_support PUBLIC glinda_app_files)
target_compile_definitions(glinda_test_support PRIVATE GLINDA_DATA_DIR="${GLINDA_DATA_DIR}")

add_library(glinda_kokkos_main STATIC kokkos_main.cpp)
glinda_target(glinda_kokkos_main)
target_link_libraries(glinda_kokkos_main PRIVATE glinda_kokkos_session GTest::gtest)

# Tests are listed when they run: a program linked to CUDA cannot start on a build machine without a driver.
# They are built without optimisation, which takes half the time; the library under test is optimised.
function(glinda_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;PROGRAMS")
  add_executable(test-${name} ${arg_SOURCES})
  glinda_target(test-${name})
  set_target_properties(test-${name} PROPERTIES UNITY_BUILD ON) # GoogleTest and Kokkos are then parsed once.
  if(NOT "CUDA" IN_LIST Kokkos_DEVICES) # nvcc takes only one -O.
    target_compile_options(test-${name} PRIVATE -O0)
  endif()
  target_link_libraries(test-${name} PRIVATE ${arg_LIBRARIES} glinda_test_support GTest::gmock)
  if(arg_PROGRAMS)
    add_dependencies(test-${name} ${arg_PROGRAMS})
  endif()
  gtest_discover_tests(test-${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
endfunction()

add_subdirectory(acoustic)
add_subdirectory(api)
add_subdirectory(core)
add_subdirectory(mpi)
add_subdirectory(runtime)
add_subdirectory(sparse)
add_subdirectory(tune)

add_test(NAME install COMMAND ${CMAKE_COMMAND} "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}" "-DBUILD_DIR=${PROJECT_BINARY_DIR}"
  "-DGENERATOR=${CMAKE_GENERATOR}" "-DCOMPILER=${CMAKE_CXX_COMPILER}" -P "${CMAKE_CURRENT_SOURCE_DIR}/install_test.cmake")
