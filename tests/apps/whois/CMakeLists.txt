troupe_add_tests(whois_tests
  SOURCES command.cpp lookup.cpp mock_server.cpp names.cpp replies.cpp
  LIBRARIES app_whois app_test_support)
# These files each mean another `outcome`.
set_target_properties(whois_tests PROPERTIES UNITY_BUILD OFF)

# See docs/whois.md. Without libFuzzer it is only compiled, so that it stays in step.
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzz_whois_replies fuzz_replies.cpp)
  target_link_options(fuzz_whois_replies PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzz_whois_replies OBJECT fuzz_replies.cpp)
endif()
target_link_libraries(fuzz_whois_replies PRIVATE whois_replies)
