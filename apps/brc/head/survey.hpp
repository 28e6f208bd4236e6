#pragma once

#include "brc/rows/layout.hpp"

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace troupe::app::brc {

/// What the user has said about the input.
struct wishes {
  std::optional<char> delimiter{};
  std::optional<char> decimal_mark{};
  /// The key's and the value's column, each a header name or a number from 1.
  std::optional<std::array<std::string, 2>> columns{};
};

/// What the head of an input shows.
struct survey {
  layout format;
  /// The head reaches the rows. If it does not, a longer one may tell more.
  bool found_rows = false;
  /// The titles and the header above the rows.
  std::vector<std::string> skipped{};
  /// Why the input cannot be read as `wishes` asks, if it cannot.
  std::string refusal{};
};

/// Settles the layout from `head`, the first bytes of an input or, if `whole`, all of them.
[[nodiscard]] survey survey_head(std::string_view head, bool whole, const wishes& asked);

} // namespace troupe::app::brc
