# All but the two commands, for the tests and the fuzzer too.
add_library(brc_core STATIC
  head/columns.cpp head/preamble.cpp head/sample.cpp head/survey.cpp kernel/kernel.cpp
  rows/number.cpp rows/row_parser.cpp table/packing.cpp table/slot_array.cpp
  table/station_table.cpp result.cpp tally.cpp)
target_link_libraries(brc_core PUBLIC app_common PRIVATE highway_headers)
# Left to itself, the compiler turns the kernel's scalar loops into slower vector ones.
set_source_files_properties(kernel/kernel.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)

troupe_add_app(brc SOURCES command.cpp generate.cpp LIBRARIES brc_core)
