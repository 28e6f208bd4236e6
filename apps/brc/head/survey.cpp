#include "brc/head/survey.hpp"

#include "brc/head/columns.hpp"
#include "brc/head/preamble.hpp"
#include "common/text.hpp"

#include <algorithm>

namespace troupe::app::brc {

namespace {

using lines = std::span<const sample_line>;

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
  column_choice choice;
  if (asked.columns && !(whole && all.empty())) {
    choice = choose_columns(all, *asked.columns);
    format.picked = true;
    format.columns = choice.count;
    format.key_column = choice.picked[0];
    format.value_column = choice.picked[1];
    found.refusal = choice.refusal;
  }

  preamble top;
  if (choice.header != nullptr) {
    const auto size = static_cast<std::size_t>(choice.header - all.data()) + 1;
    top = {.size = size, .has_header = true, .has_rows = size < all.size()};
  } else {
    top = find_preamble(all, format);
  }
  const auto rows = all.subspan(top.size);
  found.found_rows = top.has_rows;
  format.data_offset = rows.empty() ? taken.end : rows.front().offset;

  const auto first_text =
      top.has_rows ? head.substr(0, format.data_offset + rows.front().text.size()) : head;
  if (first_text.contains('\0')) {
    found.found_rows = true;
    found.refusal = "this file holds zero bytes: it is binary, or text in UTF-16 and not UTF-8";
  }
  for (const auto& line : all.first(top.size)) {
    if (top.has_header || !trimmed(line.text).starts_with('#')) {
      found.skipped.emplace_back(line.text);
    }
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
