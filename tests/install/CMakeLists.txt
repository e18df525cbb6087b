# An outside project that has its own Kokkos, and fetches Glinda. scripts/check-install builds it.
cmake_minimum_required(VERSION 3.22)
project(Parent LANGUAGES CXX)

if(PARENT_KOKKOS_SOURCE)
  add_subdirectory("${PARENT_KOKKOS_SOURCE}" kokkos)
else()
  include(../../cmake/GlindaKokkos.cmake)
endif()
# Glinda must take the target, and not look again.
set(CMAKE_DISABLE_FIND_PACKAGE_Kokkos ON)

include(FetchContent)
FetchContent_Declare(Glinda GIT_REPOSITORY "${GLINDA_URL}" GIT_TAG "${GLINDA_COMMIT}")
FetchContent_MakeAvailable(Glinda)

if(CMAKE_BUILD_TYPE OR CMAKE_RUNTIME_OUTPUT_DIRECTORY)
  message(FATAL_ERROR "Glinda changed its parent's settings")
endif()
set(CMAKE_UNITY_BUILD OFF)
foreach(example one_word anywhere)
  add_executable(example-${example} ../../examples/${example}.cpp)
  target_link_libraries(example-${example} PRIVATE glinda::glinda)
endforeach()
