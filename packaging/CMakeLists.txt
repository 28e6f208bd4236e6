# The man page, shell completion, the manual, and a Debian package of all that is installed.

add_custom_command(OUTPUT troupe.1 DEPENDS troupe_command man_page.cmake
  COMMAND ${CMAKE_COMMAND} -DCOMMAND=$<TARGET_FILE:troupe_command> -DVERSION=${PROJECT_VERSION}
          -DOUTPUT=troupe.1 -P ${CMAKE_CURRENT_SOURCE_DIR}/man_page.cmake)
add_custom_target(man_page ALL DEPENDS troupe.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/troupe.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES troupe.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME troupe)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE TYPE DOC)
install(DIRECTORY ../docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The troupe project")
set(CPACK_PACKAGE_DESCRIPTION "A C++23 library for parallel map, streams, map-reduce and flows,
and the troupe command with its three apps: brc, wordcount and whois.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# libcurl, which the command loads by name, and what a program needs to build against the library.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libcurl4, libcaf-dev, libcereal-dev, libssl-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
include(CPack)
