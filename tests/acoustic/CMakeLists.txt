glinda_test(acoustic
  SOURCES eigenray_test.cpp flyover_command_test.cpp flyover_test.cpp profile_reader_test.cpp sound_test.cpp
    trace_command_test.cpp tracer_test.cpp
  LIBRARIES glinda_kokkos_main glinda_flyover glinda_rays glinda_acoustic_files
  PROGRAMS glinda-acoustic)
