troupe_add_cluster_tests(cluster_test SOURCES ../calls/portable.cpp values.cpp)
if(TARGET app_test_support)
  # These start nodes as the command's tests start the command.
  target_sources(cluster_test PRIVATE faults.cpp)
  target_link_libraries(cluster_test PRIVATE app_test_support)
endif()
if(TARGET cluster_test)
  set_target_properties(cluster_test PROPERTIES UNITY_BUILD ON)
endif()
