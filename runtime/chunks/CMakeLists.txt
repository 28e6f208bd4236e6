target_sources(troupe PRIVATE chunk.cpp chunks.cpp cutter.cpp file.cpp file_cutter.cpp mapping.cpp
                              memory.cpp stream_cutter.cpp travel.cpp)
