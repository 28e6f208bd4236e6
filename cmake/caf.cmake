# Finds CAF as the targets CAF::core and CAF::io. The installed package includes this file too.
# CAF 1.x has a CMake package, and Debian's 0.17 has none.

if(NOT TARGET CAF::core)
  find_package(CAF 1 CONFIG QUIET COMPONENTS core io)
endif()
if(NOT TARGET CAF::core)
  find_path(CAF_INCLUDE_DIR caf/actor_system.hpp)
  foreach(troupe_caf_part IN ITEMS core io)
    find_library(CAF_${troupe_caf_part}_LIBRARY caf_${troupe_caf_part})
    if(NOT CAF_INCLUDE_DIR OR NOT CAF_${troupe_caf_part}_LIBRARY)
      message(FATAL_ERROR "troupe needs CAF 0.17 or 1.x (on Debian: apt install libcaf-dev)")
    endif()
    add_library(CAF::${troupe_caf_part} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(CAF::${troupe_caf_part} PROPERTIES
                          IMPORTED_LOCATION ${CAF_${troupe_caf_part}_LIBRARY}
                          INTERFACE_INCLUDE_DIRECTORIES ${CAF_INCLUDE_DIR})
  endforeach()
endif()
