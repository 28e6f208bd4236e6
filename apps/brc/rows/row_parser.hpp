#pragma once

#include "brc/rows/layout.hpp"

#include <string>
#include <string_view>

namespace troupe::app::brc {

inline constexpr std::size_t longest_name = std::size_t{64} << 10;

/// What a line is. All but the first two are faults.
enum class verdict {
  row,
  nothing,
  open_quote,
  after_quote,
  few_columns,
  many_columns,
  no_value,
  bad_number,
  large_number,
  ambiguous_number,
  maybe_comment,
  no_name,
  long_name,
  binary_name,
  not_utf8
};

/// What `row_parser` found in a line.
struct parsed_row {
  verdict kind = verdict::nothing;
  /// The name as it is written, with its quotes and spaces.
  std::string_view spelling{};
  std::string_view value_text{};
  nanos value = 0;
  int columns = 0;
};

/// The general parser, which defines what a row means. The vector kernel only takes rows of which
/// it can prove that this one would read them alike.
class row_parser {
public:
  /// `format` outlives the parser.
  explicit row_parser(const layout& format) : format_{format} {}

  /// Reads a line that holds no line end, all but its name. The result lasts until the next call.
  [[nodiscard]] parsed_row parse(std::string_view line);

  /// Whether the line that `parse` or `check_name` refused is a comment or the header again.
  [[nodiscard]] bool is_remark(std::string_view line, verdict fault) const;

  /// Says what is wrong with `line`, for a message.
  [[nodiscard]] std::string explain(std::string_view line, const parsed_row& row) const;

private:
  const layout& format_;
  std::string buffer_;
};

/// `verdict::row` if `spelling` is that of a valid name. Each spelling needs this only once.
[[nodiscard]] verdict check_name(std::string_view spelling);

/// The name that a valid `spelling` stands for. It points into that, or into `buffer`.
[[nodiscard]] std::string_view name_of(std::string_view spelling, std::string& buffer);

/// `text` without the white space, no-break spaces too, at either end.
[[nodiscard]] std::string_view bare(std::string_view text);

/// `text` up to its first line feed or carriage return.
[[nodiscard]] std::string_view first_line(std::string_view text);

/// Whether `line` is a comment whatever else it holds.
[[nodiscard]] bool is_comment(std::string_view line);

} // namespace troupe::app::brc
