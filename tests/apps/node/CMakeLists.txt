troupe_add_tests(node_test SOURCES key.cpp serving.cpp LIBRARIES app_test_support)
