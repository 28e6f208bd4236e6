troupe_add_app(gen_text SOURCES command.cpp zipf.cpp)
