#pragma once

#include "whois/net/address.hpp"
#include "whois/net/exchange.hpp"

#include <vector>

namespace troupe::app::whois {

/// One of the addresses that a host name stands for.
struct socket_address {
  sockaddr_storage bytes{};
  socklen_t size = 0;

  [[nodiscard]] const sockaddr& get() const { return reinterpret_cast<const sockaddr&>(bytes); }
};

/// The addresses of `where`. Returns by `limit`, even if the system's resolver hangs.
[[nodiscard]] received<std::vector<socket_address>> resolve(const endpoint& where,
                                                            const deadline& limit);

} // namespace troupe::app::whois
