glinda_test(acoustic
  SOURCES profile_reader_test.cpp trace_command_test.cpp tracer_test.cpp
  LIBRARIES glinda_kokkos_main glinda_rays glinda_acoustic_files
  PROGRAMS glinda-acoustic)
