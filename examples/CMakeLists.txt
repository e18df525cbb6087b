# Built with Glinda, or on its own against an installed Glinda.
cmake_minimum_required(VERSION 3.22)
project(GlindaExamples LANGUAGES CXX)
if(NOT TARGET glinda::glinda)
  find_package(Glinda REQUIRED)
endif()

foreach(example one_word anywhere)
  add_executable(example-${example} ${example}.cpp)
  target_link_libraries(example-${example} PRIVATE glinda::glinda)
endforeach()
