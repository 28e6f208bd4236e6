find_package(ICU REQUIRED COMPONENTS uc)
troupe_add_app(wordcount SOURCES command.cpp count.cpp print.cpp unicode.cpp words.cpp
               LIBRARIES highway_headers ICU::uc)
