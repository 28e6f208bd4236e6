troupe_add_tests(node_test SOURCES key.cpp serving.cpp LIBRARIES app_test_support)
set_target_properties(node_test PROPERTIES UNITY_BUILD ${TROUPE_UNITY})
