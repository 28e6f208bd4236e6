#pragma once

// What registries' words mean. The tables are in rules.cpp.

#include <cstdint>
#include <string_view>

namespace troupe::app::whois {

/// What a sentence says of the name that was asked about. Later ones outrank earlier ones.
enum class sign : std::uint8_t { none, no_record, trouble, invalid, reserved, throttled };

/// Stands for the name that was asked about, so that a name such as `reserved.com` says nothing.
inline constexpr char the_name = '@';

/// `statement` is in lower case, with single spaces and `the_name` for the domain.
[[nodiscard]] sign sign_of(std::string_view statement);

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
  contact,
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
