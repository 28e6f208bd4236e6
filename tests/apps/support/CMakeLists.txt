add_library(app_test_support STATIC process.cpp)
target_include_directories(app_test_support PUBLIC ../..)
target_compile_definitions(app_test_support PRIVATE TROUPE_COMMAND="$<TARGET_FILE:troupe_command>")
add_dependencies(app_test_support troupe_command)
