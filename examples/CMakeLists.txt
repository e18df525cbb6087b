# Built with Glinda, or on its own against an installed Glinda.
cmake_minimum_required(VERSION 3.22)
project(GlindaExamples LANGUAGES CXX)
if(NOT TARGET glinda::glinda)
  find_package(Glinda REQUIRED OPTIONAL_COMPONENTS mpi)
endif()

foreach(example one_word anywhere pipeline footprints)
  add_executable(example-${example} ${example}.cpp)
  target_link_libraries(example-${example} PRIVATE glinda::glinda)
endforeach()

if(PROJECT_IS_TOP_LEVEL AND TARGET glinda::mpi)
  add_executable(example-cluster cluster.cpp)
  target_link_libraries(example-cluster PRIVATE glinda::mpi)
endif()
