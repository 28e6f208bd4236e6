# Refuses an older compiler by name, where it would otherwise fail deep inside a header.

set(troupe_oldest_GNU 16)
set(troupe_oldest_Clang 22)
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${troupe_oldest_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR "troupe needs GCC ${troupe_oldest_GNU} or clang ${troupe_oldest_Clang}, and "
                      "${CMAKE_CXX_COMPILER} is version ${CMAKE_CXX_COMPILER_VERSION}. Name a newer "
                      "one in CXX, and remove ${CMAKE_BINARY_DIR}/CMakeCache.txt.")
endif()
