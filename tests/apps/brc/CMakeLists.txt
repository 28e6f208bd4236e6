troupe_add_tests(brc_test SOURCES command.cpp forms.cpp kernel.cpp numbers.cpp
                 LIBRARIES brc_core app_test_support)

# See docs/benchmarks/brc.md. Without libFuzzer it is only compiled, so that it stays in step.
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzz_brc_rows fuzz_rows.cpp)
  target_link_options(fuzz_brc_rows PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzz_brc_rows OBJECT fuzz_rows.cpp)
endif()
target_link_libraries(fuzz_brc_rows PRIVATE brc_core)
