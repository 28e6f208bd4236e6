add_library(app_common STATIC command.cpp console.cpp csv.cpp flags.cpp job.cpp output.cpp place.cpp
                              processor.cpp progress.cpp text.cpp)
target_include_directories(app_common PUBLIC ..)
target_link_libraries(app_common PUBLIC troupe::cluster fmt::fmt)

# Highway without its library (see processor.hpp), which its assertions would need.
find_package(hwy REQUIRED)
add_library(highway_headers INTERFACE)
get_target_property(folders hwy::hwy INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(highway_headers SYSTEM INTERFACE ${folders})
target_compile_definitions(highway_headers INTERFACE HWY_IS_DEBUG_BUILD=0)
