#pragma once

// Which servers there are to ask.

#include "whois/lookup/pacer.hpp"
#include "whois/replies/rdap_reply.hpp"

#include <optional>
#include <stop_token>
#include <string>

namespace troupe::app::whois {

struct directory {
  /// With either of these two, nothing else is asked.
  std::optional<server> pinned_rdap{};
  std::optional<server> pinned_whois{};
  bootstrap rdap_servers{};
  /// Names the WHOIS server of each TLD.
  std::string root{};
  bool asks_registrars = false;

  [[nodiscard]] bool is_pinned() const { return pinned_rdap || pinned_whois; }
};

/// Reads the bootstrap from a file or a URL. A download is kept in the user's cache folder, and
/// used for a day, or for as long as it cannot be renewed.
[[nodiscard]] bootstrap load_bootstrap(const std::string& source, seconds timeout,
                                       const std::stop_token& stop, const notifier& note);

} // namespace troupe::app::whois
