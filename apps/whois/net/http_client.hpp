#pragma once

#include "whois/net/exchange.hpp"
#include "whois/replies/rdap_reply.hpp"

#include <memory>
#include <string>

namespace troupe::app::whois {

/// Fetches URLs over connections that it keeps open. For one thread.
class http_client {
public:
  http_client();
  ~http_client();

  /// Follows a few redirects, as far as `chooser` and `redirect_fault` allow.
  [[nodiscard]] received<http_reply> get(std::string url, chosen_by chooser, const deadline& limit);

private:
  class session;

  /// One for each `chosen_by`, so that no open connection gets around the check of an address.
  std::map<chosen_by, std::unique_ptr<session>> sessions_;
};

} // namespace troupe::app::whois
