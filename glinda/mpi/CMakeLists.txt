# Optional. CMAKE_DISABLE_FIND_PACKAGE_MPI leaves it out, and CMAKE_REQUIRE_FIND_PACKAGE_MPI insists on it.
if(PROJECT_IS_TOP_LEVEL)
  set(MPI_CXX_SKIP_MPICXX ON)
endif()
find_package(MPI 3.0 COMPONENTS CXX)
if(NOT MPI_FOUND)
  return()
endif()

# Apart from the library, whose link to Kokkos would give these files to nvcc.
add_library(glinda_mpi_runtime OBJECT
  runtime/channel.cpp
  runtime/declared_rows.cpp
  runtime/node_roles.cpp
  runtime/rank_group.cpp
  runtime/staging.cpp
  runtime/transfer.cpp)
glinda_target(glinda_mpi_runtime)
target_link_libraries(glinda_mpi_runtime PRIVATE MPI::MPI_CXX)
set_target_properties(glinda_mpi_runtime PROPERTIES UNITY_BUILD ON)

add_library(glinda_mpi STATIC $<TARGET_OBJECTS:glinda_mpi_runtime>)
add_library(glinda::mpi ALIAS glinda_mpi)
target_link_libraries(glinda_mpi PUBLIC glinda MPI::MPI_CXX PRIVATE glinda_core)
set_target_properties(glinda_mpi PROPERTIES EXPORT_NAME mpi)

if(GLINDA_INSTALL)
  install(TARGETS glinda_mpi EXPORT GlindaMpiTargets)
  install(EXPORT GlindaMpiTargets NAMESPACE glinda:: DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/Glinda")
endif()
