find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)

add_library(glinda_kokkos_session STATIC common/kokkos_session.cpp)
glinda_target(glinda_kokkos_session)
target_link_libraries(glinda_kokkos_session PRIVATE glinda)

# The command line is parsed in a file of its own: CLI11 is slow to compile, and gains nothing from optimisation.
function(glinda_program name main)
  add_executable(${name} ${main})
  glinda_target(${name})
  target_compile_definitions(${name} PRIVATE GLINDA_VERSION="${PROJECT_VERSION}")
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE CLI11::CLI11 ${ARGN})
  install(TARGETS ${name})
endfunction()

add_subdirectory(acoustic)
