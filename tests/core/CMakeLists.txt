glinda_test(core
  SOURCES database_test.cpp docs_test.cpp layout_test.cpp plan_test.cpp profiler_test.cpp selector_test.cpp sharing_test.cpp
  LIBRARIES glinda_core GTest::gtest_main)
target_compile_definitions(test-core PRIVATE GLINDA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
