#pragma once

// RDAP's JSON: replies about domains (RFC 9083) and the bootstrap (RFC 9224).

#include "whois/query.hpp"

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace troupe::app::whois {

struct http_reply {
  long status = 0;
  std::string content_type{};
  std::string body{};
  /// In seconds.
  double retry_after = 0;
  /// Where the reply came from, after any redirects.
  std::string url{};
};

/// What an RDAP server's reply says of `domain`. The body may be anything.
[[nodiscard]] answer read_rdap_reply(const http_reply& reply, std::string_view domain);

/// RDAP base URLs by the suffix that they serve.
using bootstrap = std::map<std::string, std::string, std::less<>>;

/// Empty if `text` is not a bootstrap file. Of a service's URLs, an https one is preferred.
[[nodiscard]] bootstrap read_bootstrap(std::string_view text);

} // namespace troupe::app::whois
