find_package(GTest REQUIRED)
include(GoogleTest)

# Tests are built without optimisation, which takes half the time; the library under test is optimised.
string(REGEX REPLACE "-O[0-9]" "" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_library(glinda_test_support STATIC support.cpp)
glinda_target(glinda_test_support)
target_link_libraries(glinda_test_support PUBLIC glinda_app_files)
target_compile_definitions(glinda_test_support PRIVATE GLINDA_DATA_DIR="${GLINDA_DATA_DIR}")

add_library(glinda_kokkos_main STATIC kokkos_main.cpp)
glinda_target(glinda_kokkos_main)
target_link_libraries(glinda_kokkos_main PRIVATE glinda_kokkos_session GTest::gtest)

# Tests are listed when they run: a program linked to CUDA cannot start on a build machine without a driver.
function(glinda_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;PROGRAMS")
  add_executable(test-${name} ${arg_SOURCES})
  glinda_target(test-${name})
  set_target_properties(test-${name} PROPERTIES UNITY_BUILD ON) # GoogleTest and Kokkos are then parsed once.
  target_link_libraries(test-${name} PRIVATE ${arg_LIBRARIES} glinda_test_support GTest::gmock)
  if(arg_PROGRAMS)
    add_dependencies(test-${name} ${arg_PROGRAMS})
  endif()
  gtest_discover_tests(test-${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
endfunction()

add_subdirectory(acoustic)
add_subdirectory(api)
add_subdirectory(core)
add_subdirectory(fuzz)
add_subdirectory(mpi)
add_subdirectory(runtime)
add_subdirectory(sparse)
add_subdirectory(stress)
add_subdirectory(tune)

if(GLINDA_INSTALL AND PROJECT_IS_TOP_LEVEL)
  add_test(NAME install COMMAND "${PROJECT_SOURCE_DIR}/scripts/check-install" built "${PROJECT_BINARY_DIR}")
  set_tests_properties(install PROPERTIES ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endif()
