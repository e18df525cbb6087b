glinda_test(runtime
  SOURCES device_data_test.cpp fake_kokkos.cpp scheduler_test.cpp
  LIBRARIES glinda_runtime glinda_core Threads::Threads GTest::gtest_main)
