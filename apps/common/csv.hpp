#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace troupe::app {

/// The length of the first field of `row` as it is written, with its quotes and spaces. Nothing if
/// it opens a quote that is not closed.
[[nodiscard]] std::optional<std::size_t> first_field_size(std::string_view row, char delimiter);

/// What a field that `first_field_size` has cut off says. It points into `field`, or into what is
/// appended to `buffer`. Nothing if text follows the closing quote.
[[nodiscard]] std::optional<std::string_view> field_text(std::string_view field,
                                                         std::string& buffer);

/// Splits rows of a spreadsheet export into fields. Keep one for many rows: it reuses its memory.
class row_splitter {
public:
  /// Splits `row`, one line, at each `delimiter` outside quotes, and drops white space around
  /// fields. A field that opens with `"` runs to the closing one, and `""` in it is one quote;
  /// elsewhere a quote is text. Returns false if a quote is not closed, or text follows it.
  [[nodiscard]] bool split(std::string_view row, char delimiter);

  /// The last row's fields, at least one. They point into that row or into the splitter.
  [[nodiscard]] const std::vector<std::string_view>& fields() const { return fields_; }

private:
  std::vector<std::string_view> fields_;
  std::string unquoted_;
};

} // namespace troupe::app
