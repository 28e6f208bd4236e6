troupe_add_tests(flows_test SOURCES portable.cpp promises.cpp rows.cpp files.cpp partitions.cpp
                 small.cpp LIBRARIES troupe::troupe)
# portable.cpp also runs on a cluster. The other files have no names in common.
set_target_properties(flows_test PROPERTIES UNITY_BUILD ${TROUPE_UNITY})
troupe_add_cluster_tests(flows_cluster_test SOURCES portable.cpp)
