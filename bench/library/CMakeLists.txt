find_package(TBB REQUIRED)
find_package(OpenMP REQUIRED)

add_executable(bench_library main.cpp loops.cpp corners.cpp streams.cpp blocking.cpp compiling.cpp)
target_link_libraries(bench_library PRIVATE bench_support TBB::tbb OpenMP::OpenMP_CXX)
target_compile_definitions(bench_library PRIVATE TROUPE_COMPILER="${CMAKE_CXX_COMPILER}"
                                                 TROUPE_SOURCE="${PROJECT_SOURCE_DIR}")
# So that the same loop is as quick in one function as in another.
target_compile_options(bench_library PRIVATE -falign-loops=64)

# Only compiled, beside the first example.
add_library(first_map_twin OBJECT EXCLUDE_FROM_ALL first_map_twin.cpp)
target_link_libraries(first_map_twin PRIVATE TBB::tbb)
