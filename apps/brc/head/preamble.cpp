#include "brc/head/preamble.hpp"

#include "common/text.hpp"

#include <algorithm>

namespace troupe::app::brc {

namespace {

using lines = std::span<const sample_line>;

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, ascii_lower(text)) != words.end();
}

/// Whether `text` reads like the name of a column, and not like a damaged or missing number.
bool is_label(std::string_view text) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const auto is_letter = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c & 0xC0) == 0xC0;
  };
  if (text.empty() || text.find_first_of("0123456789+-.,#<>") == 0 || text.starts_with("\u2212")) {
    return false;
  }
  return std::ranges::count_if(text, is_letter) >=
             std::max<std::ptrdiff_t>(1, std::ranges::count_if(text, is_digit)) &&
         !is_one_of(text, {"n/a", "n.a.", "na", "nan", "null", "none", "nil", "inf", "infinity",
                           "err", "missing", "unknown", "undefined", "\\n", "\u2013", "\u2014"});
}

/// Tells the lines above the first good row apart.
class judge {
public:
  judge(lines rows, const layout& format) : rows_{rows}, format_{format} {}

  [[nodiscard]] bool is_header(const sample_line& line) const {
    return is_label(line.field(format_.value_column)) && !is_station(key_of(line));
  }

  /// Above a header, anything is a title but a line with a known station and a value.
  [[nodiscard]] bool is_title_above_header(const sample_line& line) const {
    return line.field(format_.value_column).empty() || !is_station(key_of(line));
  }

  /// With no header below it, a title has no delimiter, and is not a row that lost it.
  [[nodiscard]] bool is_lone_title(const sample_line& line) const {
    const auto text = trimmed(line.text);
    if (text.starts_with("sep=")) { // A hint for spreadsheets.
      return true;
    }
    const auto number = text.substr(text.find_last_not_of("0123456789+-.,") + 1);
    auto name = trimmed(text.substr(0, text.size() - number.size()));
    name = name.substr(0, name.find_last_not_of(";|:") + 1);
    const bool ends_in_decimal =
        is_numeric(number) && number.find_first_of(".,") < number.size() - 1;
    return line.fields.size() == 1 && !name.empty() && !is_station(name) && !ends_in_decimal;
  }

private:
  [[nodiscard]] std::string_view key_of(const sample_line& line) const {
    return line.field(format_.key_column);
  }

  [[nodiscard]] bool is_station(std::string_view name) const {
    return std::ranges::any_of(rows_, [&](const sample_line& row) {
      return key_of(row) == name && is_numeric(row.field(format_.value_column));
    });
  }

  lines rows_;
  const layout& format_;
};

/// With no rows to compare it to, only the usual words show that a line is a header.
preamble preamble_alone(lines all, const layout& format) {
  const bool header =
      !all.empty() && is_label(all.back().field(format.value_column)) &&
      is_one_of(all.back().field(format.key_column), {"station", "name", "city", "key", "id"});
  return {.size = header ? all.size() : 0, .has_header = header};
}

} // namespace

preamble find_preamble(lines all, const layout& format) {
  auto first_row = std::ranges::find_if(
      all, [&](const sample_line& line) { return is_numeric(line.field(format.value_column)); });
  if (first_row == all.end()) { // Then the columns are wrong, which the first row should tell.
    first_row = std::ranges::find_if(all, [](const sample_line& line) {
      return line.fields.size() > 1 && std::ranges::any_of(line.fields, is_numeric);
    });
  }
  if (first_row == all.end()) {
    return preamble_alone(all, format);
  }
  constexpr std::ptrdiff_t most_lines = 1000;
  const auto top =
      all.first(static_cast<std::size_t>(std::min(first_row - all.begin(), most_lines)));
  const judge by{lines{first_row, all.end()}, format};
  const auto is_remark = [](const sample_line& line) {
    return trimmed(line.text).starts_with('#');
  };

  // The header is the last such line before any damaged row.
  auto size = static_cast<std::size_t>(
      std::ranges::find_if_not(top,
                               [&](const auto& line) { return by.is_title_above_header(line); }) -
      top.begin());
  while (size > 0 && !by.is_header(top[size - 1])) {
    --size;
  }
  if (size > 0) {
    return {.size = size, .has_header = true, .has_rows = true};
  }
  const auto damaged = std::ranges::find_if_not(
      top, [&](const sample_line& line) { return is_remark(line) || by.is_lone_title(line); });
  return {.size = static_cast<std::size_t>(damaged - top.begin()), .has_rows = true};
}

} // namespace troupe::app::brc
