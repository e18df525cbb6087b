include(CMakePackageConfigHelpers)
set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Glinda")

install(TARGETS glinda glinda_core EXPORT GlindaTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY glinda DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}"
  FILES_MATCHING PATTERN "*.hpp" PATTERN runtime EXCLUDE)
install(EXPORT GlindaTargets NAMESPACE glinda:: DESTINATION "${config_dir}")

# The Kokkos from scripts/setup lies in the checkout, which an installation must outlive, so it is taken along.
function(glinda_install_own_kokkos destination config_folder)
  install(DIRECTORY "${glinda_own_kokkos}/" DESTINATION "${destination}" USE_SOURCE_PERMISSIONS
    REGEX "/(libkokkoskernels|Kokkos(Batched|Blas|Graph|Kernels|Sparse))[^/]*$" EXCLUDE # A peer in the benchmarks.
    PATTERN KokkosConfigCommon.cmake EXCLUDE)
  file(READ "${Kokkos_DIR}/KokkosConfigCommon.cmake" text)
  string(REGEX REPLACE " \"[^\"]*/\\.deps/kokkos\"" "" text "${text}")
  file(WRITE "${PROJECT_BINARY_DIR}/own-kokkos/KokkosConfigCommon.cmake" "${text}")
  install(FILES "${PROJECT_BINARY_DIR}/own-kokkos/KokkosConfigCommon.cmake" DESTINATION "${destination}/${config_folder}")
endfunction()

function(glinda_write_config)
  cmake_path(IS_PREFIX glinda_own_kokkos "${Kokkos_DIR}" NORMALIZE is_own)
  if(is_own)
    cmake_path(RELATIVE_PATH Kokkos_DIR BASE_DIRECTORY "${glinda_own_kokkos}" OUTPUT_VARIABLE config_folder)
    glinda_install_own_kokkos("${CMAKE_INSTALL_LIBDIR}/glinda/kokkos" "${config_folder}")
    set(Kokkos_DIR "\${CMAKE_CURRENT_LIST_DIR}/../../glinda/kokkos/${config_folder}")
  endif()
  configure_package_config_file(cmake/GlindaConfig.cmake.in GlindaConfig.cmake INSTALL_DESTINATION "${config_dir}")
endfunction()

glinda_write_config()
write_basic_package_version_file(GlindaConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/GlindaConfig.cmake" "${PROJECT_BINARY_DIR}/GlindaConfigVersion.cmake"
  DESTINATION "${config_dir}")
