# Installs the libraries with a CMake package and pkg-config files, all of which may be moved.

include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/troupe)
install(DIRECTORY actors/include/ runtime/include/ TYPE INCLUDE)

configure_package_config_file(cmake/troupeConfig.cmake.in troupeConfig.cmake
                              INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(troupeConfigVersion.cmake COMPATIBILITY SemanticVersion)
install(FILES ${PROJECT_BINARY_DIR}/troupeConfig.cmake
              ${PROJECT_BINARY_DIR}/troupeConfigVersion.cmake cmake/caf.cmake
        DESTINATION ${package_folder})

# Installs a library with its export file and its pkg-config file. A static one also names there
# the targets that follow, which it links privately.
function(troupe_install_library library pc_requires pc_flags)
  install(TARGETS ${library} EXPORT ${library}_targets)
  install(EXPORT ${library}_targets NAMESPACE troupe:: DESTINATION ${package_folder})

  string(REPLACE "_" "-" pc_name ${library})
  set(pc_libs "-l${library} ${pc_flags}")
  if(NOT BUILD_SHARED_LIBS)
    foreach(dependency IN LISTS ARGN)
      get_target_property(location ${dependency} LOCATION)
      string(APPEND pc_libs " ${location}")
    endforeach()
  endif()
  file(RELATIVE_PATH pc_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
  file(RELATIVE_PATH pc_include ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/troupe.pc.in ${pc_name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${pc_name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

troupe_install_library(troupe "" -pthread CAF::core)
if(TARGET troupe_cluster)
  find_package(OpenSSL 3 REQUIRED)
  troupe_install_library(troupe_cluster troupe -Wl,--build-id CAF::io OpenSSL::SSL OpenSSL::Crypto)
endif()
