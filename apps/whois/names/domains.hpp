#pragma once

#include "whois/replies/rdap_reply.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace troupe::app::whois {

/// A domain to ask about, or something that is none.
struct candidate {
  /// Without a `fault`, a registrable domain: lower-case letters, digits, hyphens and dots.
  std::string domain;
  /// Why it cannot be a domain.
  std::string fault{};
};

/// A TLD as typed (".COM", "中国") in the form that `domains_for` takes. Empty if it cannot be one.
[[nodiscard]] std::string plain_tld(std::string_view typed);

/// The domains that one entry of the list stands for: a word with each of `tlds`, or the
/// registrable domain of a host name or URL. A TLD exists if the public suffix list or `known`
/// has it.
[[nodiscard]] std::vector<candidate>
domains_for(std::string_view entry, const std::vector<std::string>& tlds, const bootstrap& known);

} // namespace troupe::app::whois
