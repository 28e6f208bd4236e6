# What threads share without the graph, apart so that it builds under the thread sanitizer.
add_library(troupe_queues OBJECT src/queues/channel_gate.cpp src/queues/channels_under.cpp
                                 src/queues/outlet.cpp)
target_include_directories(troupe_queues PUBLIC include ${PROJECT_SOURCE_DIR}/actors/include)
set_target_properties(troupe_queues PROPERTIES POSITION_INDEPENDENT_CODE ON)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(troupe ${sources} $<TARGET_OBJECTS:troupe_policy> $<TARGET_OBJECTS:troupe_graph>
                   $<TARGET_OBJECTS:troupe_queues>)
add_library(troupe::troupe ALIAS troupe)
target_compile_features(troupe PUBLIC cxx_std_23)
target_include_directories(troupe PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/actors/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(troupe PRIVATE CAF::core PUBLIC Threads::Threads)
set_target_properties(troupe PROPERTIES
  POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set_source_files_properties(src/version.cpp PROPERTIES
                            COMPILE_DEFINITIONS TROUPE_VERSION="${PROJECT_VERSION}")

troupe_add_folders()
