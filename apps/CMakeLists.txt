find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

add_executable(troupe_command main.cpp)
set_target_properties(troupe_command PROPERTIES OUTPUT_NAME troupe)
target_link_libraries(troupe_command PRIVATE app_common CLI11::CLI11)
install(TARGETS troupe_command)
# CLI11 is slow to optimise in full, and reads one command line.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)

# troupe_add_app(NAME SOURCES file... LIBRARIES target...)
# Makes the object library app_NAME, which tests may link too, and adds it to the command.
function(troupe_add_app name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_library(app_${name} OBJECT ${arg_SOURCES})
  target_link_libraries(app_${name} PUBLIC app_common ${arg_LIBRARIES})
  target_link_libraries(troupe_command PRIVATE app_${name})
endfunction()

troupe_add_folders()
