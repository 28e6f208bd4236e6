# Installs the libraries with a CMake package and pkg-config files, all of which may be moved.

include(CMakePackageConfigHelpers)

install(TARGETS troupe EXPORT troupeTargets)
install(DIRECTORY actors/include/ runtime/include/ TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/troupe)
install(EXPORT troupeTargets NAMESPACE troupe:: DESTINATION ${package_folder})
configure_package_config_file(cmake/troupeConfig.cmake.in troupeConfig.cmake
                              INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(troupeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/troupeConfig.cmake
              ${PROJECT_BINARY_DIR}/troupeConfigVersion.cmake cmake/caf.cmake
        DESTINATION ${package_folder})

# The file for -l`library`. A static library also names the part of CAF that it needs.
function(troupe_install_pkg_config pc_name library pc_requires caf_part)
  set(pc_libs -l${library})
  if(NOT BUILD_SHARED_LIBS)
    get_target_property(caf_library CAF::${caf_part} LOCATION)
    string(APPEND pc_libs " ${caf_library}")
  endif()
  file(RELATIVE_PATH pc_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
  file(RELATIVE_PATH pc_include ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/troupe.pc.in ${pc_name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${pc_name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

troupe_install_pkg_config(troupe troupe "" core)
