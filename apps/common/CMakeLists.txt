add_library(app_common STATIC command.cpp console.cpp csv.cpp flags.cpp job.cpp output.cpp place.cpp
                              progress.cpp text.cpp)
target_include_directories(app_common PUBLIC ..)
target_link_libraries(app_common PUBLIC troupe::cluster fmt::fmt)
