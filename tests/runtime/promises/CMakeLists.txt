add_executable(exiting_program exiting_program.cpp)
target_link_libraries(exiting_program PRIVATE troupe::troupe)
target_include_directories(exiting_program PRIVATE ../..)
foreach(way IN ITEMS return exit-in-item exit-with-open-stream static-destructor thread fork)
  add_test(NAME "promises_test: promise 9: a program ends with no shutdown call (${way})"
           COMMAND exiting_program ${way})
  set_tests_properties("promises_test: promise 9: a program ends with no shutdown call (${way})"
                       PROPERTIES TIMEOUT 60 LABELS promises_test)
endforeach()

troupe_add_tests(promises_test SOURCES errors.cpp memory.cpp liveness.cpp stress.cpp
                 LIBRARIES troupe::troupe)
