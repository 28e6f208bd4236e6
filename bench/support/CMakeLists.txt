find_package(fmt REQUIRED)

add_library(bench_support STATIC race.cpp)
target_include_directories(bench_support PUBLIC ${PROJECT_SOURCE_DIR}/bench)
target_link_libraries(bench_support PUBLIC troupe::troupe fmt::fmt)
