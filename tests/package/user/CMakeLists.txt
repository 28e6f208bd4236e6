# A project of somebody else's.
cmake_minimum_required(VERSION 4.4)
project(user LANGUAGES CXX)

if(TROUPE_URL)
  include(FetchContent)
  FetchContent_Declare(troupe GIT_REPOSITORY ${TROUPE_URL} GIT_TAG ${TROUPE_TAG})
  FetchContent_MakeAvailable(troupe)
else()
  find_package(troupe 0.1 REQUIRED)
endif()

add_executable(squares squares.cpp)
target_link_libraries(squares PRIVATE troupe::troupe)
add_executable(squares_on_nodes squares_on_nodes.cpp)
target_link_libraries(squares_on_nodes PRIVATE troupe::cluster)
