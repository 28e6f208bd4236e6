find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

target_sources(troupe PRIVATE line_file.cpp lines.cpp memory.cpp passes.cpp plan.cpp
                              running_flow.cpp text_key.cpp)
target_include_directories(troupe SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
