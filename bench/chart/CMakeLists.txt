add_executable(bench_chart chart.cpp)
target_link_libraries(bench_chart PRIVATE bench_support)
