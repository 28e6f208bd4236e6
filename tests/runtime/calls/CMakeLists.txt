troupe_add_tests(calls_test SOURCES portable.cpp items.cpp options.cpp concepts.cpp views.cpp
                 LIBRARIES troupe::troupe)
