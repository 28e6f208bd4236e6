#pragma once

// What registries say in every reply. The tables are in boilerplate.cpp.
// A `statement` is in the form that `sign_of` takes.

#include <string_view>

namespace troupe::app::whois {

/// Whether `statement` is worded as terms of use are.
[[nodiscard]] bool has_legal_wording(std::string_view statement);

/// Whether each sentence of `statement` is a known banner, heading, date, pointer or term of use.
/// One that is `in_notice` need not be known, but must not report on this name or this query.
[[nodiscard]] bool is_boilerplate(std::string_view statement, bool in_notice);

/// Whether the title of an RDAP notice is that of a standing text, such as the terms of use.
[[nodiscard]] bool heads_standing_notice(std::string_view title);

} // namespace troupe::app::whois
