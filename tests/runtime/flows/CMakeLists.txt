troupe_add_tests(flows_test SOURCES portable.cpp promises.cpp rows.cpp files.cpp partitions.cpp
                 small.cpp LIBRARIES troupe::troupe)
troupe_add_cluster_tests(flows_cluster_test SOURCES portable.cpp)
