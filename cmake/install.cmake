include(CMakePackageConfigHelpers)

install(DIRECTORY include/hipblit DESTINATION include)
install(FILES LICENSE DESTINATION share/doc/hipblit)
install(TARGETS hipblit EXPORT hipblit)
install(EXPORT hipblit NAMESPACE hipblit:: FILE hipblit-config.cmake DESTINATION share/cmake/hipblit)

# Programs keep working in every later release.
write_basic_package_version_file(hipblit-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/hipblit-config-version.cmake DESTINATION share/cmake/hipblit)

configure_file(cmake/hipblit.pc.in hipblit.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/hipblit.pc DESTINATION share/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME hipblit-${PROJECT_VERSION})
  include(CPack)
endif()
