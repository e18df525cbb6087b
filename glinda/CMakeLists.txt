find_package(Eigen3 3.3 REQUIRED NO_MODULE)
find_package(nlohmann_json 3.9 REQUIRED)
find_path(GLINDA_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# All that needs no Kokkos. It is never given to nvcc, and runs on machines without a GPU driver.
add_library(glinda_core STATIC
  ../profiler/cost_profile.cpp
  ../profiler/device_profile.cpp
  ../profiler/shape.cpp
  ../partitioner/balance.cpp
  ../partitioner/bands.cpp
  ../partitioner/cost_order.cpp
  ../partitioner/deadlines.cpp
  ../partitioner/fair_shares.cpp
  ../partitioner/interference.cpp
  ../partitioner/plan.cpp
  ../partitioner/ranking.cpp
  ../partitioner/schedule.cpp
  ../partitioner/selector.cpp
  ../partitioner/simulator.cpp
  ../partitioner/split.cpp
  ../tuning-db/database.cpp
  ../tuning-db/format.cpp
  ../tuning-db/publish.cpp
  ../tuning-db/record.cpp
  runtime/explain.cpp
  runtime/settings.cpp)
glinda_target(glinda_core)
set_source_files_properties(../partitioner/cost_order.cpp PROPERTIES COMPILE_OPTIONS "-fopenmp-simd;-fno-trapping-math")
target_include_directories(glinda_core SYSTEM PRIVATE ${GLINDA_XXHASH_INCLUDE_DIR})
target_link_libraries(glinda_core PRIVATE
  $<BUILD_INTERFACE:Eigen3::Eigen> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

add_library(glinda_runtime OBJECT
  runtime/archive.cpp
  runtime/binder.cpp
  runtime/call.cpp
  runtime/call_data.cpp
  runtime/choices.cpp
  runtime/cost_hints.cpp
  runtime/device_data.cpp
  runtime/device_memory.cpp
  runtime/device_run.cpp
  runtime/device_set.cpp
  runtime/device_team.cpp
  runtime/emulated_device.cpp
  runtime/executor.cpp
  runtime/form_executor.cpp
  runtime/host_run.cpp
  runtime/loop_model.cpp
  runtime/pool/courier.cpp
  runtime/pool/outlook.cpp
  runtime/pool/placements/earliest_finish.cpp
  runtime/pool/placements/first_free.cpp
  runtime/pool/placements/round_robin.cpp
  runtime/pool/places.cpp
  runtime/pool/pool_handle.cpp
  runtime/pool/pool_state.cpp
  runtime/pool/residency.cpp
  runtime/pool/scheduler.cpp
  runtime/pool/station.cpp
  runtime/pool/task_graph.cpp
  runtime/pool/task_runner.cpp
  runtime/pool/tenants.cpp
  runtime/reduction_tree.cpp
  runtime/regions.cpp
  runtime/runtime.cpp
  runtime/serial_queue.cpp
  runtime/tuner.cpp
  runtime/variant_check.cpp
  runtime/variant_forms.cpp)
glinda_target(glinda_runtime)

add_library(glinda STATIC runtime/cuda_glue.cpp runtime/kokkos_glue.cpp $<TARGET_OBJECTS:glinda_runtime>)
add_library(glinda::glinda ALIAS glinda)
glinda_target(glinda)
target_link_libraries(glinda PUBLIC Kokkos::kokkos Threads::Threads PRIVATE glinda_core)

add_subdirectory(../partitioner/cluster cluster)
add_subdirectory(mpi)
