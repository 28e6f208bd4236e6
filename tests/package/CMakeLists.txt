# A user's program is not built with our sanitizers, and so could not link.
if(TROUPE_SANITIZE OR NOT TROUPE_INSTALL)
  return()
endif()

foreach(way IN ITEMS installed fetched)
  add_test(NAME "package: ${way}"
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${way} ${PROJECT_SOURCE_DIR}
                   ${PROJECT_BINARY_DIR})
  set_tests_properties("package: ${way}" PROPERTIES TIMEOUT 600 LABELS package COST 100
    ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CMAKE_PREFIX_PATH=${CAF_DIR}")
endforeach()

# Gives clang-tidy the flags for the user's programs.
if(TARGET troupe_cluster)
  add_library(user_programs OBJECT EXCLUDE_FROM_ALL user/squares.cpp user/squares_on_nodes.cpp)
  target_link_libraries(user_programs PRIVATE troupe::cluster)
endif()
