#pragma once

#include "whois/net/resolver.hpp"

#include <map>
#include <string>
#include <vector>

namespace troupe::app::whois {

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
