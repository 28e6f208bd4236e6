troupe_add_cluster_tests(calls_cluster_test SOURCES ../calls/portable.cpp)
