#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace troupe::app::whois {

/// How to read a list, as the flags give it.
struct list_format {
  /// Stands for the list in messages.
  std::string name;
  std::string encoding = "UTF-8";
  /// A number from 1, or a name in the header row. Empty for the first column that has text.
  std::string column{};
};

struct word_list {
  /// Words, domains and URLs as they were typed, less the spaces around them.
  std::vector<std::string> entries;
  /// For the user: what was taken for a header or a title.
  std::vector<std::string> notes;
};

/// Reads a plain list or a spreadsheet export. Throws an error that names the line and the cause.
[[nodiscard]] word_list read_word_list(std::string_view bytes, const list_format& format);

} // namespace troupe::app::whois
