troupe_add_tests(policy_test SOURCES policy.cpp LIBRARIES troupe_policy)
