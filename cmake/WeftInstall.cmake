include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/weft")

install(TARGETS weft EXPORT weft-targets)
install(DIRECTORY core/weft TYPE INCLUDE)
# A compiled Fortran module serves only the compiler that made it.
install(FILES "${PROJECT_BINARY_DIR}/include/weft/config.hpp" "${weft_fortran_source}"
        DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/weft")
install(DIRECTORY src/impl DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/weft"
        FILES_MATCHING PATTERN *.hpp PATTERN *.cuh)

install(EXPORT weft-targets NAMESPACE weft:: DESTINATION "${package_dir}")
get_target_property(WEFT_LIBRARY_TYPE weft TYPE)
configure_package_config_file(cmake/weft-config.cmake.in weft-config.cmake
                              INSTALL_DESTINATION "${package_dir}")
# Before 1.0, a minor version may break callers.
write_basic_package_version_file(weft-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/weft-config.cmake"
              "${PROJECT_BINARY_DIR}/weft-config-version.cmake"
              cmake/WeftComponents.cmake
              cmake/WeftCuda20.cmake
        DESTINATION "${package_dir}")

# pkg-config. A static weft is the only form in its prefix, so its needs are not private.
set(pc_dir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
file(RELATIVE_PATH pc_to_include "${pc_dir}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
set(pc_needs "")
if(WEFT_LIBRARY_TYPE STREQUAL "STATIC_LIBRARY")
  set(pc_needs " -lz -pthread -ldl -lstdc++ -lm ${OpenMP_CXX_FLAGS}")
  if(WEFT_ENABLE_LIBARCHIVE)
    string(PREPEND pc_needs " -larchive")
  endif()
  if(WEFT_ENABLE_CUDA)
    string(PREPEND pc_needs " -L${CUDAToolkit_LIBRARY_DIR} -lcudart_static -lrt")
  endif()
endif()
configure_file(cmake/weft.pc.in weft.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/weft.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
if(WEFT_BUILD_FORTRAN)
  configure_file(cmake/weft-fortran.pc.in weft-fortran.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/weft-fortran.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()
if(WEFT_WITH_MPI)
  configure_file(cmake/weft-mpi.pc.in weft-mpi.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/weft-mpi.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_CONTACT "The weft developers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS zlib1g-dev)
  if(WEFT_ENABLE_LIBARCHIVE)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libarchive-dev")
  endif()
  if(WEFT_ENABLE_SUITESPARSE)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libsuitesparse-dev")
  endif()
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS libopenblas-dev)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "^${PROJECT_SOURCE_DIR}/(\\.git|\\.cache|build[^/]*)/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
