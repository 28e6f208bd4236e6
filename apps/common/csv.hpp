#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace troupe::app {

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
  bool take_quoted(std::string_view& rest);

  std::vector<std::string_view> fields_;
  std::string unquoted_;
};

} // namespace troupe::app
