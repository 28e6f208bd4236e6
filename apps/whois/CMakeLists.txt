find_package(CURL 7.70 REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(nlohmann_json 3 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(psl REQUIRED IMPORTED_TARGET GLOBAL libpsl)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET GLOBAL re2)
find_file(TROUPE_PINYIN_DICTIONARY pinyin_simp.dict.yaml REQUIRED
          PATH_SUFFIXES share/rime-data DOC "From the package rime-data-pinyin-simp")

# The parsers of what registries send. The fuzzer builds on these alone.
add_library(whois_replies STATIC
  replies/boilerplate.cpp replies/dates.cpp replies/fields.cpp replies/prose.cpp
  replies/rdap_reply.cpp replies/rules.cpp replies/whois_reply.cpp unicode.cpp)
target_link_libraries(whois_replies PUBLIC app_common PkgConfig::re2
                      PRIVATE ICU::uc nlohmann_json::nlohmann_json)

troupe_add_app(whois
  SOURCES checklist.cpp command.cpp journal.cpp registries.cpp report.cpp settings.cpp
          lookup/directory.cpp lookup/dispatcher.cpp lookup/pace.cpp lookup/pacer.cpp
          lookup/router.cpp
          names/domains.cpp names/pinyin.cpp names/word_list.cpp
          net/address.cpp net/attempt.cpp net/http_client.cpp net/libcurl.cpp
          net/resolver.cpp net/whois_client.cpp
  LIBRARIES whois_replies ${CMAKE_DL_LIBS} ICU::i18n ICU::uc PkgConfig::psl
            nlohmann_json::nlohmann_json anl)
# Only its header: see net/libcurl.hpp.
target_include_directories(app_whois SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
set_source_files_properties(names/pinyin.cpp PROPERTIES
  COMPILE_DEFINITIONS TROUPE_PINYIN_DICTIONARY="${TROUPE_PINYIN_DICTIONARY}"
  OBJECT_DEPENDS ${TROUPE_PINYIN_DICTIONARY})
