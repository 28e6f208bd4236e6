find_package(hwy REQUIRED)

# All but the two commands, for the tests and the fuzzer too.
add_library(brc_core STATIC
  head/columns.cpp head/preamble.cpp head/sample.cpp head/survey.cpp kernel/kernel.cpp
  rows/number.cpp rows/row_parser.cpp table/packing.cpp table/slot_array.cpp
  table/station_table.cpp result.cpp tally.cpp)
target_link_libraries(brc_core PUBLIC app_common)
# Only Highway's headers are used, and its assertions would need the library.
target_include_directories(brc_core SYSTEM PRIVATE
                           $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(brc_core PRIVATE HWY_IS_DEBUG_BUILD=0)
set_source_files_properties(kernel/kernel.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)

troupe_add_app(brc SOURCES command.cpp generate.cpp LIBRARIES brc_core)
