#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace troupe::app::brc {

/// A line of the head that is neither blank nor a comment.
struct sample_line {
  std::string_view text;
  std::int64_t offset = 0;
  /// None if its quotes are broken.
  std::vector<std::string> fields{};

  /// Empty if there is no such field.
  [[nodiscard]] std::string_view field(int column) const {
    return column < std::ssize(fields) ? fields[static_cast<std::size_t>(column)]
                                       : std::string_view{};
  }
};

/// The head of an input, cut into lines and fields.
struct sample {
  char line_end = '\n';
  char delimiter = ';';
  std::vector<sample_line> lines;
  /// Where the last whole line ends.
  std::int64_t end = 0;
};

/// Without a `delimiter`, it takes the one that gives the most lines a number.
[[nodiscard]] sample take_sample(std::string_view head, bool whole, std::optional<char> delimiter);

/// Whether `text` is written as a number, with either decimal mark.
[[nodiscard]] bool is_numeric(std::string_view text);

/// What to tell the user if `head` is that of a known kind of file that is not UTF-8 text.
[[nodiscard]] std::optional<std::string> foreign_kind(std::string_view head);

} // namespace troupe::app::brc
