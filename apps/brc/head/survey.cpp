#include "brc/head/survey.hpp"

#include "brc/head/preamble.hpp"
#include "common/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

namespace troupe::app::brc {

namespace {

using lines = std::span<const sample_line>;

/// How many fields most lines have, of those that have several.
int usual_columns(lines all) {
  std::map<std::size_t, int> seen;
  for (const auto& line : all) {
    seen[line.fields.size()] += line.fields.size() > 1 ? 1 : 0;
  }
  const auto most =
      std::ranges::max_element(seen, {}, [](const auto& each) { return each.second; });
  return most == seen.end() ? 2 : std::max(2, static_cast<int>(most->first));
}

/// The columns that `name` heads in `header`. Letter case counts only if that tells them apart.
std::vector<int> columns_named(const sample_line& header, const std::string& name) {
  std::vector<int> exact;
  std::vector<int> alike;
  for (int column = 0; column < std::ssize(header.fields); ++column) {
    if (ascii_lower(header.field(column)) == ascii_lower(name)) {
      (header.field(column) == name ? exact : alike).push_back(column);
    }
  }
  return exact.empty() ? alike : exact;
}

/// Sets the columns that the user asked for. Returns the header, if they were found by name.
const sample_line* pick_columns(lines all, const std::array<std::string, 2>& asked, survey& into) {
  auto& format = into.format;
  format.picked = true;
  format.columns = usual_columns(all);
  const sample_line* header = nullptr;
  for (const auto& [name, column] :
       {std::tie(asked[0], format.key_column), std::tie(asked[1], format.value_column)}) {
    int number = 0;
    const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
    const bool numbered = error == std::errc{} && end == name.data() + name.size() && number > 0;
    if (numbered && (number <= format.columns || all.empty())) {
      column = number - 1;
      continue;
    }
    const auto heads = [&all, &format](const std::string& wanted) {
      return std::ranges::find_if(all, [&](const sample_line& line) {
        return std::ssize(line.fields) >= format.columns - 1 && line.fields.size() > 1 &&
               !columns_named(line, wanted).empty();
      });
    };
    // A title may hold one of the names, so the later line is the header.
    if (const auto line = heads(name);
        line != all.end() && (header == nullptr || &*line > header)) {
      header = &*line;
    }
    column = -1;
  }
  for (const auto& [name, column] :
       {std::tie(asked[0], format.key_column), std::tie(asked[1], format.value_column)}) {
    if (column >= 0 || all.empty()) {
      continue;
    }
    const auto found = header != nullptr ? columns_named(*header, name) : std::vector<int>{};
    if (found.size() != 1) {
      const auto widest = std::ranges::find_if(
          all, [&](const sample_line& line) { return std::ssize(line.fields) == format.columns; });
      into.refusal = fmt::format("--columns: {} column {} among the {} in {}",
                                 found.empty() ? "there is no" : "there is more than one",
                                 quoted_excerpt(name), format.columns,
                                 quoted_excerpt((header != nullptr     ? *header
                                                 : widest != all.end() ? *widest
                                                                       : all[0])
                                                    .text));
      return nullptr;
    }
    column = found.front();
  }
  if (format.key_column == format.value_column && !all.empty()) {
    into.refusal = "--columns: the key and the value are the same column";
  }
  return header;
}

/// The mark of the first value that can be read with only one of them.
char decimal_mark_of(lines rows, int column) {
  for (const auto& row : rows) {
    const auto value = row.field(column);
    if (value.find_first_of(".,") == std::string_view::npos) {
      continue;
    }
    const auto reads_with = [value](char mark) {
      return parse_number(value, {.mark = mark}).problem != parsed_number::fault::malformed;
    };
    if (reads_with('.') != reads_with(',')) {
      return reads_with('.') ? '.' : ',';
    }
  }
  return '.';
}

/// A header says how many columns there are, but for empty ones at its end.
int columns_under(const sample_line& header, const layout& format) {
  auto columns = static_cast<int>(header.fields.size());
  while (columns > format.columns && header.field(columns - 1).empty()) {
    --columns;
  }
  return std::max({columns, format.key_column + 1, format.value_column + 1});
}

} // namespace

survey survey_head(std::string_view head, bool whole, const wishes& asked) {
  if (auto kind = foreign_kind(head)) {
    return {.format{}, .found_rows = true, .refusal = std::move(*kind)};
  }
  const sample taken = take_sample(head, whole, asked.delimiter);
  const lines all{taken.lines};
  survey found{.format{.line_end = taken.line_end, .delimiter = taken.delimiter}};
  auto& format = found.format;
  const auto* const named = asked.columns ? pick_columns(all, *asked.columns, found) : nullptr;

  preamble top;
  if (named != nullptr) {
    const auto size = static_cast<std::size_t>(named - all.data()) + 1;
    top = {.size = size, .has_header = true, .has_rows = size < all.size()};
  } else if (found.refusal.empty()) {
    top = find_preamble(all, format);
  }
  const auto rows = all.subspan(top.size);
  found.found_rows = top.has_rows;
  format.data_offset = rows.empty() ? taken.end : rows.front().offset;

  const auto first_text =
      top.has_rows ? head.substr(0, format.data_offset + rows.front().text.size()) : head;
  if (first_text.find('\0') != std::string_view::npos) {
    found.found_rows = true;
    found.refusal = "this file holds zero bytes: it is binary, or text in UTF-16 and not UTF-8";
  }
  for (const auto& line : all.first(top.size)) {
    found.skipped.emplace_back(line.text);
  }
  if (top.has_header) {
    format.header = trimmed(all[top.size - 1].text);
    format.columns = format.picked ? columns_under(all[top.size - 1], format) : format.columns;
  }
  format.numbers = {.mark = asked.decimal_mark.value_or(decimal_mark_of(rows, format.value_column)),
                    .certain = asked.decimal_mark.has_value()};
  format.hash_is_text =
      2 * std::ranges::count_if(rows,
                                [&](const sample_line& row) {
                                  return row.text.starts_with('#') &&
                                         is_numeric(row.field(format.value_column));
                                }) >
      std::ssize(rows);
  return found;
}

} // namespace troupe::app::brc
