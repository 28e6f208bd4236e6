#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace troupe::app::brc {

/// A value or a sum in billionths. It holds the sum of 1e14 values of the greatest size.
using nanos = __int128_t;

inline constexpr int most_decimals = 9;
/// Values have at most this many digits before the decimal mark.
inline constexpr int most_whole_digits = 15;

/// How an input writes its numbers.
struct number_style {
  /// The decimal mark, '.' or ','.
  char mark = '.';
  /// The user has named the mark, so that in "1,250" the other one can only group thousands.
  bool certain = false;
};

/// A number, or why the text is none.
struct parsed_number {
  enum class fault { none, malformed, too_large, ambiguous };

  nanos value = 0;
  fault problem = fault::none;

  explicit operator bool() const { return problem == fault::none; }
};

/// Reads "12", "-3.5", "+.35e1", "1 250.5" and their like. Rounds at the ninth decimal.
[[nodiscard]] parsed_number parse_number(std::string_view text, number_style style);

/// Appends `sum / count` with `decimals` decimals, rounded to the nearest and ties upward.
void append_quotient(std::string& to, nanos sum, std::int64_t count, int decimals);

} // namespace troupe::app::brc
