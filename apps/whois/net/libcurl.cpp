#include "whois/net/libcurl.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace troupe::app::whois {

namespace {

void* loaded(void* found) {
  if (found == nullptr) {
    throw std::runtime_error{std::string{"RDAP needs libcurl 7.70 or later: "} + dlerror()};
  }
  return found;
}

void* library() {
  static void* const handle = loaded(dlopen("libcurl.so.4", RTLD_LAZY | RTLD_LOCAL));
  return handle;
}

} // namespace

libcurl::symbol::symbol(const char* name) : address{loaded(dlsym(library(), name))} {}

const libcurl& curl() {
  static const auto functions = [] {
    const libcurl found;
    if (const auto code = found.global_init(CURL_GLOBAL_DEFAULT); code != CURLE_OK) {
      throw std::runtime_error{std::string{"libcurl: "} + found.easy_strerror(code)};
    }
    return found;
  }();
  return functions;
}

} // namespace troupe::app::whois
