target_sources(calls_test PRIVATE no_socket.cpp)
if(NOT TARGET troupe_cluster)
  return()
endif()

troupe_add_cluster_tests(cluster_test SOURCES ../calls/portable.cpp values.cpp)
if(TARGET app_test_support)
  # These start nodes as the command's tests start the command.
  target_sources(cluster_test PRIVATE faults.cpp)
  target_link_libraries(cluster_test PRIVATE app_test_support)
endif()

add_library(cluster_refused OBJECT EXCLUDE_FROM_ALL refused.cpp)
target_link_libraries(cluster_refused PRIVATE troupe::cluster)
set(name "cluster_test: what cannot travel is a compile error that says which")
add_test(NAME "${name}"
         COMMAND sh -c "\"$@\" 2>&1 | grep -o 'troupe: [a-z ]* must' | sort -u | tr '\\n' ' '" sh
                 ${CMAKE_CXX_COMPILER} -std=c++23 -fsyntax-only -DTROUPE_TEST_REFUSED
                 -I${PROJECT_SOURCE_DIR}/runtime/include -I${PROJECT_SOURCE_DIR}/actors/include
                 ${CMAKE_CURRENT_SOURCE_DIR}/refused.cpp)
set_tests_properties("${name}" PROPERTIES TIMEOUT 120 LABELS cluster_test
  PASS_REGULAR_EXPRESSION "a function that.*a state that.*items that.*results that")
