troupe_add_example(first_map EXPECT "^1\n4\n9\n16\n25\n$")
troupe_add_example(uneven_sleeps EXPECT "^(slept [0-9]+ ms\n)+$")

file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/folder/a.txt "a")
troupe_add_example(hash_folder ARGS folder EXPECT "^af63dc4c8601ec8c  \"folder/a.txt\"\n$")
