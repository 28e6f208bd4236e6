# What every target of the project has in common.

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Headers take far longer to compile than most of these files do.
set(CMAKE_UNITY_BUILD ${TROUPE_UNITY})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(BUILD_SHARED_LIBS)
  # Installed programs and libraries find troupe's libraries beside them, wherever that is.
  file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  list(APPEND CMAKE_INSTALL_RPATH $ORIGIN $ORIGIN/${libraries})
endif()
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${TROUPE_WERROR}>:-Werror>)
# The macros of Catch2 and CAF use __COUNTER__.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-c2y-extensions>)
if(TROUPE_SANITIZE)
  add_compile_options(-fsanitize=${TROUPE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  # CAF 0.17's mailboxes cast a list's sentinel to an element.
  add_compile_options(-fno-sanitize=vptr)
  add_link_options(-fsanitize=${TROUPE_SANITIZE})
endif()

# Adds each folder below the current one that has a CMakeLists.txt.
function(troupe_add_folders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
