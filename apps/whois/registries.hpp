#pragma once

// What we know of particular registries, beyond what IANA says.

#include <optional>
#include <string>
#include <string_view>

namespace troupe::app::whois {

/// The line that asks the WHOIS server on `host` about `domain`, without its end.
[[nodiscard]] std::string whois_question(std::string_view host, std::string_view domain);

/// The queries a second that `host` is known to allow.
[[nodiscard]] std::optional<double> known_limit(std::string_view host);

/// The WHOIS server of a suffix, such as uk.com or ac.uk, whose names the TLD's registry knows
/// nothing of. Empty for any other suffix.
[[nodiscard]] std::string_view own_registry_of(std::string_view suffix);

} // namespace troupe::app::whois
