if(NOT (PROJECT_IS_TOP_LEVEL AND BUILD_TESTING))
  return()
endif()

# Examples take longer to compile than to run.
add_compile_options(-O0)

# troupe_add_example(NAME EXPECT regex [ARGS argument...] [LIBRARIES target...])
# Builds NAME.cpp, and tests that it prints what is expected and succeeds.
function(troupe_add_example name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXPECT" "ARGS;LIBRARIES")
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE troupe::troupe ${arg_LIBRARIES})
  add_test(NAME "example: ${name}"
           COMMAND sh -c "\"$@\" || echo FAILED" sh $<TARGET_FILE:${name}> ${arg_ARGS})
  set_tests_properties("example: ${name}" PROPERTIES TIMEOUT 60 LABELS examples
                       PASS_REGULAR_EXPRESSION "${arg_EXPECT}" FAIL_REGULAR_EXPRESSION FAILED)
endfunction()

troupe_add_folders()
