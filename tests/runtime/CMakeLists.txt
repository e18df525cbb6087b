glinda_test(runtime
  SOURCES device_data_test.cpp fake_kokkos.cpp pool_data_test.cpp scheduler_test.cpp tuner_test.cpp
  LIBRARIES glinda_runtime glinda_core Threads::Threads GTest::gtest_main)
