add_executable(test-early-call early_call.cpp)
glinda_target(test-early-call)
target_link_libraries(test-early-call PRIVATE glinda)

glinda_test(api
  SOURCES anywhere_test.cpp for_test.cpp items_test.cpp pool_test.cpp reduce_test.cpp steps_test.cpp team_test.cpp tuning_test.cpp variants_test.cpp
  LIBRARIES glinda_kokkos_main glinda
  PROGRAMS test-early-call example-one_word)

foreach(threads 1 5)
  add_test(NAME api-on-${threads}-threads COMMAND test-api --gtest_brief=1 --gtest_filter=-Limits.*)
  set_tests_properties(api-on-${threads}-threads PROPERTIES
    ENVIRONMENT "OMP_NUM_THREADS=${threads};KOKKOS_NUM_THREADS=${threads}" TIMEOUT 300)
endforeach()
