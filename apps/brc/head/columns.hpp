#pragma once

#include "brc/head/sample.hpp"

#include <array>
#include <span>

namespace troupe::app::brc {

/// What `--columns` means in one input.
struct column_choice {
  /// How many most lines have.
  int count = 2;
  /// The key's and the value's, from 0.
  std::array<int, 2> picked{0, 1};
  /// The line in which a name was found, if one was given.
  const sample_line* header = nullptr;
  /// Why there are no such columns, if there are none.
  std::string refusal{};
};

/// Each of `asked` is a number from 1, if there are that many columns, or else a header name.
[[nodiscard]] column_choice choose_columns(std::span<const sample_line> lines,
                                           const std::array<std::string, 2>& asked);

} // namespace troupe::app::brc
