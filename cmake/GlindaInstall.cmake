include(CMakePackageConfigHelpers)
set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Glinda")

install(TARGETS glinda glinda_core EXPORT GlindaTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY glinda DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}"
  FILES_MATCHING PATTERN "*.hpp" PATTERN runtime EXCLUDE)
install(EXPORT GlindaTargets NAMESPACE glinda:: DESTINATION "${config_dir}")

configure_package_config_file(cmake/GlindaConfig.cmake.in GlindaConfig.cmake INSTALL_DESTINATION "${config_dir}")
write_basic_package_version_file(GlindaConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/GlindaConfig.cmake" "${PROJECT_BINARY_DIR}/GlindaConfigVersion.cmake"
  DESTINATION "${config_dir}")
