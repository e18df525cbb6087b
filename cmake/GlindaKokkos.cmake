# Finds Kokkos: a parent project's target, then the user's installation, then the one from scripts/setup.
if(TARGET Kokkos::kokkos)
  return()
endif()

# Debian's own package is Serial-only and lies on the default path, so the system is searched after .deps.
find_package(Kokkos CONFIG QUIET NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH)
if(NOT Kokkos_FOUND)
  find_package(Kokkos CONFIG REQUIRED HINTS "${CMAKE_CURRENT_LIST_DIR}/../.deps/kokkos")
endif()
if(Kokkos_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "Glinda needs Kokkos 3.4 or later, but ${Kokkos_DIR} has ${Kokkos_VERSION}")
endif()
message(STATUS "Kokkos backends: ${Kokkos_DEVICES}")
