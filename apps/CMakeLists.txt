find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)

add_library(glinda_kokkos_session STATIC common/kokkos_session.cpp)
glinda_target(glinda_kokkos_session)
target_link_libraries(glinda_kokkos_session PRIVATE glinda)

add_library(glinda_app_files STATIC common/output.cpp common/temporary_folder.cpp)
glinda_target(glinda_app_files)
target_link_libraries(glinda_app_files PRIVATE glinda_core)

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
add_subdirectory(sparse)
add_subdirectory(tune)
