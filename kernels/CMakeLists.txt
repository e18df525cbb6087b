add_library(glinda_medium STATIC rays/medium.cpp)
glinda_target(glinda_medium)
target_link_libraries(glinda_medium PUBLIC fmt::fmt)

add_library(glinda_rays STATIC rays/tracer.cpp)
glinda_target(glinda_rays)
glinda_kernel_flags(glinda_rays)
target_link_libraries(glinda_rays PUBLIC glinda_medium PRIVATE glinda)
