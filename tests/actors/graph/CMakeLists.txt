troupe_add_tests(graph_test SOURCES protocol.cpp beside_a_host.cpp
                 LIBRARIES troupe::troupe CAF::core)
target_include_directories(graph_test PRIVATE ${PROJECT_SOURCE_DIR}/actors/src)
