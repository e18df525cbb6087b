find_package(nlohmann_json 3.9 REQUIRED)

add_library(glinda_fuzzed_parsers STATIC parsers.cpp ../runtime/fake_kokkos.cpp)
glinda_target(glinda_fuzzed_parsers)
target_link_libraries(glinda_fuzzed_parsers PRIVATE glinda_runtime glinda_core glinda_app_files glinda_acoustic_files
  glinda_sound glinda_matrix_files glinda_tune nlohmann_json::nlohmann_json Threads::Threads)

glinda_test(seeds SOURCES seeds_test.cpp LIBRARIES glinda_fuzzed_parsers GTest::gtest_main)
target_compile_definitions(test-seeds PRIVATE GLINDA_SEEDS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/seeds")

# Only scripts/fuzz links it, since libFuzzer comes with clang. The others still compile it.
add_library(glinda_fuzz_entry OBJECT entry.cpp)
glinda_target(glinda_fuzz_entry)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzz)
  target_link_libraries(fuzz PRIVATE glinda_fuzz_entry glinda_fuzzed_parsers -fsanitize=fuzzer)
endif()
