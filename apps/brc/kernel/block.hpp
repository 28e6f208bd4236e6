#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

namespace troupe::app::brc {

/// The text is searched this many bytes at a time.
inline constexpr std::uint32_t stride = 64;

/// The text is fetched from memory this many bytes before it is needed.
inline constexpr std::size_t text_ahead = 8192;

/// Stands in `block::value` for a number that was not read.
inline constexpr std::int32_t unread = std::numeric_limits<std::int32_t>::min();

/// Rows for one stage to work through: where their names lie in the text, and their values.
struct row_list {
  /// A block is closed once it has this many rows, few enough for the first-level cache.
  static constexpr std::size_t full = 256;
  /// Room for the rows of one more stride, and for whole vectors past the last.
  static constexpr std::size_t room = full + 2 * std::size_t{stride} + 16;

  alignas(64) std::uint32_t start[room];
  alignas(64) std::uint32_t size[room];
  alignas(64) std::int32_t value[room];
  alignas(64) std::uint32_t value_end[room];
  std::size_t count;
};

/// A few hundred rows on their way through the stages. Each stage is a loop with no branch that
/// depends on the data, and hands the rows that it cannot take to a slower one.
struct block {
  /// All rows at first; once they are sorted out, those with a short name.
  row_list rows;
  /// The eight bytes that end with each row's value.
  alignas(64) std::uint64_t tail[row_list::room];
  /// How many of them are the value and the delimiter before it.
  alignas(64) std::uint32_t width[row_list::room];
  /// Rows with a long name, or a number that was not read.
  row_list rest;
  /// Those of them with such a number.
  row_list wide;
  /// Of the rows that are being added, and of some rows past the last.
  alignas(64) std::uint32_t hash[row_list::room];
  /// A place in each row that is left for the general parser.
  std::uint32_t odd[row_list::room];
  std::size_t odd_count;
};

} // namespace troupe::app::brc
