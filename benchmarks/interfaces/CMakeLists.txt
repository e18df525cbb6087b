glinda_benchmark(interfaces SOURCES calls.cpp commands.cpp ledger.cpp LIBRARIES glinda_core glinda_test_support)
set_target_properties(bench-interfaces PROPERTIES UNITY_BUILD ON)

add_executable(bench-cholmod-spmv cholmod_spmv.cpp)
glinda_target(bench-cholmod-spmv)
glinda_kernel_flags(bench-cholmod-spmv)
target_link_libraries(bench-cholmod-spmv PRIVATE ${GLINDA_CHOLMOD_LIBRARY})
add_dependencies(bench-interfaces bench-cholmod-spmv glinda-acoustic glinda-sparse glinda-tune)
