#pragma once

// What a worker does, in this process or on a node.

#include "whois/net/http_client.hpp"
#include "whois/net/whois_client.hpp"

namespace troupe::app::whois {

/// What a worker keeps between attempts.
struct clients {
  whois_client whois;
  http_client http;
};

struct open_clients {
  [[nodiscard]] clients operator()() const;
};

/// Sends one query, once, and reads the reply. A failure is an answer too.
struct attempt {
  /// In seconds, for connecting and the whole reply.
  double timeout = 10;

  [[nodiscard]] answer operator()(clients& with, const query& asked,
                                  const std::stop_token& stop) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(timeout);
  }
};

} // namespace troupe::app::whois
