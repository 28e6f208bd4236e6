add_library(troupe)
add_library(troupe::troupe ALIAS troupe)
target_compile_features(troupe PUBLIC cxx_std_20)
target_include_directories(troupe PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
target_sources(troupe PRIVATE ${sources})
set_source_files_properties(src/version.cpp PROPERTIES
                            COMPILE_DEFINITIONS TROUPE_VERSION="${PROJECT_VERSION}")
troupe_add_folders()
