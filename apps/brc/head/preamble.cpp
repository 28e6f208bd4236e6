#include "brc/head/preamble.hpp"

#include "common/text.hpp"

#include <algorithm>

namespace troupe::app::brc {

namespace {

using sample_lines = std::span<const sample_line>;

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, ascii_lower(text));
}

bool mentions(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(
      words, [lower = ascii_lower(text)](std::string_view word) { return lower.contains(word); });
}

bool is_year(std::string_view text) {
  return text.size() == 4 && (text.starts_with("19") || text.starts_with("20")) &&
         text.find_first_not_of("0123456789") == std::string_view::npos;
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
                           "err", "error", "failed", "invalid", "\\n", "\u2013", "\u2014"}) &&
         !mentions(text, {"missing", "unknown", "undefined", "offline", "no data", "no value",
                          "no reading", "timeout"});
}

/// Tells the lines above the first good row apart.
class judge {
public:
  judge(sample_lines rows, const layout& format) : rows_{rows}, format_{format} {}

  [[nodiscard]] bool is_header(const sample_line& line) const {
    return is_label(line.field(format_.value_column)) && !is_station(key_of(line));
  }

  /// A header in the usual words, which no damaged row has.
  [[nodiscard]] bool is_plain_header(const sample_line& line) const {
    const auto value = line.field(format_.value_column);
    if (is_one_of(key_of(line), {"station", "city"}) && !is_station(key_of(line))) {
      return !value.empty() && (is_year(value) || !is_numeric(value));
    }
    return is_header(line) &&
           (is_one_of(key_of(line), {"name", "key", "id", "location", "place", "site"}) ||
            mentions(value, {"temp", "value", "measure", "reading", "°"}));
  }

  /// Above a plain header, anything is a title but a line with a known station and a value.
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
    const bool ends_in_value =
        is_numeric(number) && !is_year(number.substr(0, number.find_last_not_of('.') + 1));
    return line.fields.size() == 1 && !name.empty() && !is_station(name) && !ends_in_value;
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

  sample_lines rows_;
  const layout& format_;
};

/// With no rows to compare it to, only the usual words show that a line is a header.
preamble preamble_alone(sample_lines all, const layout& format) {
  const bool header = !all.empty() && judge{{}, format}.is_plain_header(all.back());
  return {.size = header ? all.size() : 0, .has_header = header};
}

} // namespace

preamble find_preamble(sample_lines all, const layout& format) {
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
  const auto header_at = [&](sample_lines::iterator line) {
    return preamble{.size = static_cast<std::size_t>(line - all.begin()) + 1,
                    .has_header = true,
                    .has_rows = line + 1 != all.end()};
  };
  const auto top_end = std::min(first_row, all.begin() + std::min(most_lines, std::ssize(all)));
  const judge by{sample_lines{first_row, all.end()}, format};

  // A year reads as a value, but also stands in titles ("Readings, 2025") and heads columns.
  const auto near = first_row + std::min<std::ptrdiff_t>(10, all.end() - first_row);
  for (auto line = first_row; line != near && first_row == top_end; ++line) {
    const auto value = line->field(format.value_column);
    if (judge{sample_lines{line + 1, all.end()}, format}.is_plain_header(*line) &&
        std::none_of(all.begin(), first_row,
                     [&](const auto& each) { return by.is_plain_header(each); })) {
      return header_at(line);
    }
    if (!value.empty() && !is_year(value)) {
      break;
    }
  }

  auto line = std::find_if_not(all.begin(), top_end,
                               [&](const auto& each) { return by.is_title_above_header(each); });
  while (line != all.begin()) {
    if (by.is_plain_header(*--line)) {
      return header_at(line);
    }
  }
  // Any other header may be a damaged row, so nothing with a value stands above it.
  const auto is_remark = [](const sample_line& each) {
    return trimmed(each.text).starts_with('#');
  };
  line = std::find_if(all.begin(), top_end, [&](const sample_line& each) {
    return !each.field(format.value_column).empty() && !is_remark(each);
  });
  if (line != top_end && by.is_header(*line)) {
    return header_at(line);
  }
  line = std::find_if_not(all.begin(), top_end, [&](const sample_line& each) {
    return is_remark(each) || by.is_lone_title(each);
  });
  return {.size = static_cast<std::size_t>(line - all.begin()), .has_rows = true};
}

} // namespace troupe::app::brc
