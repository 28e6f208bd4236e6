find_package(Catch2 REQUIRED)
include(Catch)

if(Catch2_VERSION VERSION_LESS 3)
  add_library(test_support STATIC support/main.cpp)
  target_link_libraries(test_support PUBLIC Catch2::Catch2)
else()
  add_library(test_support INTERFACE)
  target_link_libraries(test_support INTERFACE Catch2::Catch2WithMain)
endif()
target_include_directories(test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})

# Tests take longer to compile than to run.
add_compile_options(-O0)

# troupe_add_tests(NAME SOURCES file... LIBRARIES target...)
# Each test case becomes a CTest test, in a process of its own and under a timeout.
function(troupe_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE test_support ${arg_LIBRARIES})
  catch_discover_tests(${name} TEST_PREFIX "${name}: "
                       PROPERTIES TIMEOUT 120 LABELS ${name} SKIP_REGULAR_EXPRESSION "SKIPPED:")
endfunction()

troupe_add_folders()
