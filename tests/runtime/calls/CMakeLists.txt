troupe_add_tests(calls_test SOURCES portable.cpp items.cpp options.cpp concepts.cpp views.cpp
                 LIBRARIES troupe::troupe)
# portable.cpp also runs on a cluster. The other files have no names in common.
set_target_properties(calls_test PROPERTIES UNITY_BUILD ${TROUPE_UNITY})
