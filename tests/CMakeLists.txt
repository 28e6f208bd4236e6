find_package(Catch2 REQUIRED)
include(Catch)

# Tests take longer to compile than to run.
add_compile_options(-O0)

if(Catch2_VERSION VERSION_LESS 3)
  add_library(test_support STATIC support/main.cpp)
  target_link_libraries(test_support PUBLIC Catch2::Catch2)
else()
  add_library(test_support INTERFACE)
  target_link_libraries(test_support INTERFACE Catch2::Catch2WithMain)
endif()
target_include_directories(test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})

# troupe_add_tests(NAME SOURCES file... LIBRARIES target...)
# Each test case becomes a CTest test, in a process of its own and under a timeout.
function(troupe_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE test_support ${arg_LIBRARIES})
  catch_discover_tests(${name} TEST_PREFIX "${name}: "
                       PROPERTIES TIMEOUT 120 LABELS ${name} SKIP_REGULAR_EXPRESSION "SKIPPED:")
endfunction()

# troupe_add_cluster_tests(NAME SOURCES file... LIBRARIES target...)
# The same for a suite that is its own node. There `test::here()` is a local cluster of two.
function(troupe_add_cluster_tests name)
  if(TARGET troupe_cluster)
    troupe_add_tests(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE test_node)
  endif()
endfunction()

if(TARGET troupe_cluster)
  add_library(test_node OBJECT support/node_main.cpp)
  target_link_libraries(test_node PUBLIC troupe::cluster)
  target_compile_definitions(test_node INTERFACE TROUPE_TEST_CLUSTER)
  target_link_options(test_node INTERFACE LINKER:--wrap=main)
endif()

troupe_add_folders()
