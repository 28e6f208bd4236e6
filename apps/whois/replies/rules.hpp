#pragma once

// What registries' sentences mean. The tables are in rules.cpp.

#include <cstdint>
#include <string_view>

namespace troupe::app::whois {

/// What a sentence says of the name that was asked about. Later ones outrank earlier ones.
/// A `stray` one is a message that we do not know, and may be a refusal in new words.
enum class sign : std::uint8_t { none, no_record, stray, trouble, invalid, reserved, throttled };

/// Stands for the name that was asked about, so that a name such as `reserved.com` says nothing.
inline constexpr char the_name = '@';

/// Where a statement stands, which settles what passes without being `stray`.
enum class setting : std::uint8_t {
  /// In an error's own words: only "no record" and the query's echo.
  cause,
  /// By itself in a reply: known boilerplate too.
  alone,
  /// In a long legal notice: all but a report on this name or this query.
  notice,
};

/// `statement` is in lower case, with single spaces and `the_name` for the domain.
[[nodiscard]] sign sign_of(std::string_view statement, setting where);

} // namespace troupe::app::whois
