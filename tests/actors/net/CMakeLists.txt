troupe_add_tests(net_policy_test SOURCES policy.cpp LIBRARIES troupe_policy)
target_include_directories(net_policy_test PRIVATE ${PROJECT_SOURCE_DIR}/actors)
