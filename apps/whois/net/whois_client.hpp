#pragma once

#include "whois/net/address.hpp"
#include "whois/net/exchange.hpp"

#include <map>
#include <string>
#include <vector>

namespace troupe::app::whois {

/// One of the addresses that a host name stands for.
struct socket_address {
  sockaddr_storage bytes{};
  socklen_t size = 0;

  [[nodiscard]] const sockaddr& get() const { return reinterpret_cast<const sockaddr&>(bytes); }
};

/// Speaks RFC 3912, and remembers where servers are. For one thread.
class whois_client {
public:
  /// Asks about `name`, and reads until the server closes the connection.
  [[nodiscard]] received<std::string> ask(const server& to, std::string_view name,
                                          const deadline& limit);

private:
  struct known_server {
    endpoint where;
    /// The one that last took a connection comes first.
    std::vector<socket_address> addresses{};
  };

  std::map<std::string, known_server> servers_;
};

} // namespace troupe::app::whois
