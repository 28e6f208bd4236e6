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

/// `statement` is in lower case, with single spaces and `the_name` for the domain.
/// It `stands_alone` if its paragraph is too short for a legal notice.
[[nodiscard]] sign sign_of(std::string_view statement, bool stands_alone);

} // namespace troupe::app::whois
