file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/hamlet.txt "to be or\nnot to be\n")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/monday.txt "Oslo 3\nLima 21\n")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/tuesday.txt "Oslo 5\n")

troupe_add_example(word_count ARGS hamlet.txt EXPECT "^be\t2\nnot\t1\nor\t1\nto\t2\n$")
troupe_add_example(split_and_join EXPECT "^([1-3] [246] [369]\n)+copies: 1 2 3\n$")
troupe_add_example(feedback_loop EXPECT "^871 takes 178 steps\n$")
troupe_add_example(files_as_input ARGS monday.txt tuesday.txt EXPECT "^Lima 21\nOslo 4\n$")

find_package(PkgConfig REQUIRED)
pkg_search_module(httplib IMPORTED_TARGET cpp-httplib)
troupe_add_example(web_server EXPECT "^echo quick\necho slow\n$"
                   LIBRARIES $<TARGET_NAME_IF_EXISTS:PkgConfig::httplib>)
