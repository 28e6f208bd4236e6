# Policy and the threads' primitives: no CAF, so they also build under the thread sanitizer.
add_library(troupe_policy OBJECT
  src/policy/credit_window.cpp src/policy/crew.cpp src/policy/dealer.cpp src/policy/small_job.cpp
  src/policy/strip_loop.cpp src/threads/cpus.cpp src/threads/desk.cpp
  src/threads/reader_stop.cpp src/threads/sync.cpp src/threads/trim.cpp
  src/threads/verdict.cpp)
target_include_directories(troupe_policy PUBLIC include src)

add_library(troupe_graph OBJECT
  src/collector.cpp src/graph.cpp src/source.cpp src/stage.cpp src/supervisor.cpp src/worker.cpp)
target_include_directories(troupe_graph PUBLIC include src)
target_link_libraries(troupe_graph PUBLIC CAF::core)
set_target_properties(troupe_policy troupe_graph PROPERTIES POSITION_INDEPENDENT_CODE ON)

troupe_add_folders()
