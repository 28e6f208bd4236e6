#pragma once

#include "whois/query.hpp"

#include <sys/socket.h>

#include <optional>
#include <string>

namespace troupe::app::whois {

struct endpoint {
  /// "http", "https" or "whois".
  std::string scheme;
  /// In lower case. An IPv6 address has no brackets.
  std::string host;
  std::string port;

  bool operator==(const endpoint&) const = default;

  /// HOST:PORT.
  [[nodiscard]] std::string name() const;
};

/// Where an http(s) URL leads, or for WHOIS a HOST[:PORT]. Nothing if `address` is not one.
[[nodiscard]] std::optional<endpoint> endpoint_of(protocol speaks, const std::string& address);

/// False for loopback, private, link-local, multicast and other addresses that are not the
/// Internet's, also where an IPv6 address wraps one.
[[nodiscard]] bool is_public(const sockaddr& address);

/// Why a redirect may not be followed, or nothing if it may.
[[nodiscard]] std::optional<std::string>
redirect_fault(const endpoint& from, const std::optional<endpoint>& to, chosen_by chooser);

/// The failure of a query to a server that a reply named, and that `is_public` turned down.
[[nodiscard]] answer not_public(const endpoint& named);

} // namespace troupe::app::whois
