troupe_add_tests(chunks_test SOURCES chunks.cpp LIBRARIES troupe::troupe)
