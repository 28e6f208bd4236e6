troupe_add_app(node SOURCES commands.cpp)
