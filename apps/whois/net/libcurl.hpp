#pragma once

#include <curl/curl.h>

namespace troupe::app::whois {

/// The functions of libcurl. It is loaded at first use rather than linked, because it brings some
/// thirty libraries whose start would take longer than many a whole run of the other commands.
struct libcurl {
  /// A function's address, which takes the type of what it initialises.
  struct symbol {
    explicit symbol(const char* name);

    template <class Function>
    operator Function*() const {
      return reinterpret_cast<Function*>(address);
    }

    void* address;
  };

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name.
#define TROUPE_CURL_FUNCTION(name)                                                                 \
  decltype(&::curl_##name) name = symbol { "curl_" #name }
  TROUPE_CURL_FUNCTION(easy_cleanup);
  TROUPE_CURL_FUNCTION(easy_getinfo);
  TROUPE_CURL_FUNCTION(easy_init);
  TROUPE_CURL_FUNCTION(easy_setopt);
  TROUPE_CURL_FUNCTION(easy_strerror);
  TROUPE_CURL_FUNCTION(global_init);
  TROUPE_CURL_FUNCTION(multi_add_handle);
  TROUPE_CURL_FUNCTION(multi_cleanup);
  TROUPE_CURL_FUNCTION(multi_info_read);
  TROUPE_CURL_FUNCTION(multi_init);
  TROUPE_CURL_FUNCTION(multi_perform);
  TROUPE_CURL_FUNCTION(multi_poll);
  TROUPE_CURL_FUNCTION(multi_remove_handle);
  TROUPE_CURL_FUNCTION(multi_setopt);
  TROUPE_CURL_FUNCTION(multi_wakeup);
  TROUPE_CURL_FUNCTION(slist_append);
  TROUPE_CURL_FUNCTION(version_info);
#undef TROUPE_CURL_FUNCTION
  // NOLINTEND(bugprone-macro-parentheses)
};

/// Loads and starts libcurl, once. Throws if it is not installed.
[[nodiscard]] const libcurl& curl();

} // namespace troupe::app::whois
