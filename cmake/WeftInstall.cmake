include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/weft")

install(TARGETS weft EXPORT weft-targets)
install(DIRECTORY core/weft TYPE INCLUDE)
install(FILES "${PROJECT_BINARY_DIR}/include/weft/config.hpp"
        DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/weft")
install(DIRECTORY src/impl DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/weft"
        FILES_MATCHING PATTERN *.hpp PATTERN *.cuh)

install(EXPORT weft-targets NAMESPACE weft:: DESTINATION "${package_dir}")
get_target_property(WEFT_LIBRARY_TYPE weft TYPE)
configure_package_config_file(cmake/weft-config.cmake.in weft-config.cmake
                              INSTALL_DESTINATION "${package_dir}")
write_basic_package_version_file(weft-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/weft-config.cmake"
              "${PROJECT_BINARY_DIR}/weft-config-version.cmake"
              cmake/WeftCuda20.cmake
        DESTINATION "${package_dir}")
