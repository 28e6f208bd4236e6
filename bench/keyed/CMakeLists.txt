if(NOT TROUPE_APPS)
  return()
endif()
find_package(TBB REQUIRED)
find_package(absl REQUIRED)

add_executable(bench_keyed main.cpp child.cpp corners.cpp flows.cpp growth.cpp wordcount.cpp)
target_link_libraries(bench_keyed PRIVATE bench_support TBB::tbb absl::flat_hash_map)
target_compile_definitions(bench_keyed PRIVATE TROUPE_COMMAND="$<TARGET_FILE:troupe_command>")
# So that the same loop is as quick in one function as in another.
target_compile_options(bench_keyed PRIVATE -falign-loops=64)
# Abseil includes <ciso646>, which warns that it is no longer standard.
target_compile_options(bench_keyed PRIVATE -Wno-cpp)
add_dependencies(bench_keyed troupe_command)
