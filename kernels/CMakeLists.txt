add_library(glinda_medium STATIC rays/medium.cpp flyover/weather.cpp)
glinda_target(glinda_medium)
target_link_libraries(glinda_medium PUBLIC fmt::fmt)

add_library(glinda_rays STATIC rays/tracer.cpp)
glinda_target(glinda_rays)
glinda_kernel_flags(glinda_rays)
target_link_libraries(glinda_rays PUBLIC glinda_medium PRIVATE glinda)

# The physics of a flyover, which needs no Kokkos.
add_library(glinda_sound STATIC flyover/absorption.cpp flyover/arrivals.cpp flyover/escape.cpp flyover/ground.cpp
  flyover/hearing.cpp flyover/homing.cpp flyover/lattice.cpp flyover/sky.cpp flyover/spoke.cpp)
glinda_target(glinda_sound)
glinda_kernel_flags(glinda_sound)
target_link_libraries(glinda_sound PUBLIC glinda_medium)

add_library(glinda_flyover STATIC flyover/engine.cpp flyover/flyover.cpp)
glinda_target(glinda_flyover)
glinda_kernel_flags(glinda_flyover)
target_link_libraries(glinda_flyover PUBLIC glinda_sound PRIVATE glinda)
