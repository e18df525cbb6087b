# Finds Kokkos: a parent project's target, then the user's installation, then the one from scripts/setup.
get_filename_component(glinda_own_kokkos "${CMAKE_CURRENT_LIST_DIR}/../.deps/kokkos" ABSOLUTE)
if(TARGET Kokkos::kokkos)
  # A Kokkos that is part of the parent's build keeps these to its own folder.
  if(NOT DEFINED Kokkos_DEVICES AND Kokkos_SOURCE_DIR)
    get_directory_property(Kokkos_VERSION DIRECTORY "${Kokkos_SOURCE_DIR}" DEFINITION Kokkos_VERSION)
    get_directory_property(Kokkos_DEVICES DIRECTORY "${Kokkos_SOURCE_DIR}" DEFINITION KOKKOS_ENABLED_DEVICES)
  endif()
  return()
endif()

# Debian's own package is Serial-only and lies on the default path, so the system is searched after .deps.
find_package(Kokkos CONFIG QUIET NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH)
if(NOT Kokkos_FOUND)
  find_package(Kokkos CONFIG REQUIRED HINTS "${glinda_own_kokkos}")
endif()
if(Kokkos_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "Glinda needs Kokkos 3.4 or later, but ${Kokkos_DIR} has ${Kokkos_VERSION}")
endif()
message(STATUS "Kokkos backends: ${Kokkos_DEVICES}")
