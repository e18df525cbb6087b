# Read by cpack. Programs built for this processor would end with "illegal instruction" on an older one.
if(CPACK_GLINDA_ARCH STREQUAL "native" AND CPACK_INSTALL_CMAKE_PROJECTS AND NOT GLINDA_PACK_NATIVE)
  message(FATAL_ERROR "This build's programs run only on processors like this machine's. Use scripts/package, or "
    "configure with -DGLINDA_ARCH= (or a level such as x86-64-v3). To pack them as they are: cpack -D GLINDA_PACK_NATIVE=ON")
endif()
