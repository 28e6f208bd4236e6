#pragma once

// What the keys and values of a record mean. The tables are in fields.cpp.

#include <cstdint>
#include <string_view>

namespace troupe::app::whois {

/// What a field of a record holds.
enum class field : std::uint8_t {
  other,
  domain,
  status,
  created,
  expires,
  name_server,
  registrar,
  organization,
  registrant,
  /// Anything else that only a registered name has.
  handle,
  referral,
};

/// `key` is in lower case, with single spaces between its words.
[[nodiscard]] field field_named(std::string_view key);

/// Whether `value` stands in for something withheld, as "REDACTED FOR PRIVACY" does.
[[nodiscard]] bool is_withheld(std::string_view value);

/// Whether a lower-case status says that the name is in use, or on its way out of use.
[[nodiscard]] bool is_taken_status(std::string_view status);

/// Whether a lower-case status says that the registry keeps the name back.
[[nodiscard]] bool is_reserved_status(std::string_view status);

} // namespace troupe::app::whois
