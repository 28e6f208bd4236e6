find_package(OpenSSL 3)
find_package(cereal CONFIG QUIET)
if(NOT OpenSSL_FOUND OR NOT cereal_FOUND)
  message(STATUS "troupe::cluster is left out: it needs OpenSSL 3 and cereal")
  return()
endif()

set(plain link/child.cpp link/greeting.cpp link/key_file.cpp link/lifeline.cpp link/socket.cpp
          link/tls.cpp driver/roster.cpp driver/session.cpp node/gate.cpp node/guest_job.cpp
          node/listener.cpp)
set(with_caf link/basp.cpp driver/envoy.cpp driver/mission.cpp driver/nodes.cpp node/host.cpp
             node/porter.cpp)
add_library(troupe_net OBJECT ${plain} ${with_caf})
target_include_directories(troupe_net PUBLIC .. ../include ../src)
target_link_libraries(troupe_net PRIVATE CAF::io CAF::core OpenSSL::SSL)
set_target_properties(troupe_net PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${plain} PROPERTIES UNITY_GROUP plain)
set_source_files_properties(${with_caf} PROPERTIES UNITY_GROUP with_caf)
