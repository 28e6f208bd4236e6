if(NOT TARGET troupe_net)
  return()
endif()
find_package(OpenSSL 3 REQUIRED)
find_package(cereal CONFIG REQUIRED)

add_library(troupe_cluster module.cpp nodes.cpp recipe.cpp $<TARGET_OBJECTS:troupe_net>)
add_library(troupe::cluster ALIAS troupe_cluster)
target_link_libraries(troupe_cluster PUBLIC troupe cereal::cereal
                                     PRIVATE CAF::io CAF::core OpenSSL::SSL)
# A driver and its nodes know each other, and each function, by the build id.
target_link_options(troupe_cluster INTERFACE LINKER:--build-id)
set_target_properties(troupe_cluster PROPERTIES
  EXPORT_NAME cluster POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
