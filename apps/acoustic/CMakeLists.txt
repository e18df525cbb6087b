pkg_check_modules(plplot REQUIRED IMPORTED_TARGET plplot)
find_library(GLINDA_CSV_LIBRARY csv REQUIRED)

# Readers and writers, which need no Kokkos.
add_library(glinda_acoustic_files STATIC angles.cpp flight_readers.cpp flyover_csv.cpp flyover_job.cpp
  listings.cpp plot.cpp profile_reader.cpp quantity.cpp ray_csv.cpp table.cpp)
glinda_target(glinda_acoustic_files)
target_link_libraries(glinda_acoustic_files
  PUBLIC glinda_medium PRIVATE PkgConfig::plplot ${GLINDA_CSV_LIBRARY})

add_library(glinda_acoustic STATIC fan_picture.cpp flyover_command.cpp flyover_pictures.cpp trace_command.cpp)
glinda_target(glinda_acoustic)
target_link_libraries(glinda_acoustic PUBLIC glinda_acoustic_files
  PRIVATE glinda_app_files glinda_flyover glinda_rays glinda_kokkos_session)

if(TARGET glinda::mpi)
  target_sources(glinda_acoustic PRIVATE flyover_ranks.cpp)
  target_compile_definitions(glinda_acoustic PRIVATE GLINDA_HAS_MPI)
  target_link_libraries(glinda_acoustic PRIVATE glinda::mpi)
endif()

glinda_program(glinda-acoustic main.cpp glinda_acoustic)

# For targets that run the program.
add_library(glinda_acoustic_program INTERFACE)
add_dependencies(glinda_acoustic_program glinda-acoustic)
target_compile_definitions(glinda_acoustic_program INTERFACE GLINDA_ACOUSTIC="$<TARGET_FILE:glinda-acoustic>")
