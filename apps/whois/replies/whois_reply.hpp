#pragma once

#include "whois/query.hpp"

#include <string_view>

namespace troupe::app::whois {

/// What a WHOIS server's whole reply says of `domain`. `bytes` may be anything.
[[nodiscard]] answer read_whois_reply(std::string_view bytes, std::string_view domain);

/// What IANA's reply says of `tld`: `invalid`, or `registered` with its WHOIS server, if it has
/// one, as the referral.
[[nodiscard]] answer read_root_reply(std::string_view bytes, std::string_view tld);

} // namespace troupe::app::whois
