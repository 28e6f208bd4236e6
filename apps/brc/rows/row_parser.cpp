#include "brc/rows/row_parser.hpp"

#include "common/csv.hpp"
#include "common/text.hpp"

#include <fmt/format.h>

namespace troupe::app::brc {

namespace {

/// Files that were joined have such marks in the middle too.
std::string_view without_marks(std::string_view line) {
  while (line.starts_with('\xEF') && without_byte_order_mark(line).size() != line.size()) {
    line = without_byte_order_mark(line);
  }
  return line;
}

bool is_blank(std::string_view field) {
  field = bare(field);
  return field.empty() || field == "\"\"";
}

verdict verdict_on(parsed_number::fault problem) {
  switch (problem) {
  case parsed_number::fault::none:
    return verdict::row;
  case parsed_number::fault::too_large:
    return verdict::large_number;
  case parsed_number::fault::ambiguous:
    return verdict::ambiguous_number;
  case parsed_number::fault::malformed:
    break;
  }
  return verdict::bad_number;
}

} // namespace

parsed_row row_parser::parse(std::string_view line) {
  line = without_marks(line);
  if (is_comment(line)) {
    return {};
  }
  parsed_row row;
  int filled = 0; // Columns up to the last that is not blank.
  for (auto rest = line;;) {
    const auto size = first_field_size(rest, format_.delimiter);
    if (!size) {
      return {.kind = verdict::open_quote};
    }
    const auto field = rest.substr(0, *size);
    if (row.columns == format_.key_column) {
      row.spelling = field;
    } else if (row.columns == format_.value_column) {
      row.value_text = field;
    }
    ++row.columns;
    if ((filled == 0 || row.columns > format_.columns) && !is_blank(field)) {
      filled = row.columns;
    }
    if (*size == rest.size()) {
      break;
    }
    rest.remove_prefix(*size + 1);
  }

  const auto as = [&row](verdict kind) {
    row.kind = kind;
    return row;
  };
  if (filled == 0) {
    return {};
  }
  if (row.columns < format_.columns || filled > format_.columns) {
    return as(row.columns < format_.columns ? verdict::few_columns : verdict::many_columns);
  }
  buffer_.clear();
  const auto text = field_text(row.value_text, buffer_);
  if (!text) {
    return as(verdict::after_quote);
  }
  row.value_text = bare(*text);
  const auto number = parse_number(row.value_text, format_.numbers);
  if (!number) {
    return as(row.value_text.empty() ? verdict::no_value : verdict_on(number.problem));
  }
  row.value = number.value;
  // In a name, a '#' shows in the result. Elsewhere nobody would see that the row was counted.
  const bool hidden_hash = format_.key_column > 0 && line.starts_with('#') && !format_.hash_is_text;
  return as(hidden_hash ? verdict::maybe_comment : verdict::row);
}

bool row_parser::is_remark(std::string_view line, verdict fault) const {
  line = trimmed(without_marks(line));
  return line == format_.header || line == "\x1A" ||
         (line.starts_with('#') && !format_.hash_is_text && fault != verdict::maybe_comment);
}

std::string row_parser::explain(std::string_view line, const parsed_row& row) const {
  const auto whole = quoted_excerpt(line);
  const auto value = quoted_excerpt(row.value_text);
  const auto delimiter =
      format_.delimiter == '\t' ? std::string{"tab"} : fmt::format("'{}'", format_.delimiter);
  const char other_mark = format_.numbers.mark == '.' ? ',' : '.';
  if (row.kind == verdict::binary_name || line.contains('\0')) {
    return fmt::format("{} holds a zero byte: this is binary data, not text", whole);
  }
  switch (row.kind) {
  case verdict::open_quote:
    return fmt::format("a quote is not closed in {}; a field cannot span lines", whole);
  case verdict::after_quote:
    return fmt::format("text follows a closing quote in {}", whole);
  case verdict::few_columns:
  case verdict::many_columns:
    if (row.columns == 1) {
      return fmt::format("{} has no separator ({}) between a name and a value", whole, delimiter);
    }
    return fmt::format("{} has {} columns, not {}{}", whole, row.columns, format_.columns,
                       format_.picked ? "" : "; pick two with --columns KEY,VALUE");
  case verdict::no_value:
    return fmt::format("the value is missing in {}", whole);
  case verdict::large_number:
    return fmt::format("{} is out of range: values lie between -1e{} and 1e{}", value,
                       most_whole_digits, most_whole_digits);
  case verdict::ambiguous_number:
    return fmt::format("{} is ambiguous: '{}' may group thousands or mark decimals; name the "
                       "decimal mark with --decimal",
                       value, other_mark);
  case verdict::maybe_comment:
    return fmt::format("{} is ambiguous: it may be a row or a comment, which starts with \"# \"",
                       whole);
  case verdict::no_name:
    return fmt::format("the name is missing in {}", whole);
  case verdict::long_name:
    return fmt::format("the name in {} is longer than {} KiB", whole, longest_name >> 10);
  case verdict::not_utf8:
    return fmt::format("the name in {} is not UTF-8; save the file as UTF-8", whole);
  default:
    break;
  }
  if (parse_number(row.value_text, {.mark = other_mark})) {
    return fmt::format("{} is not a number here: the decimal mark is '{}', from the head of the "
                       "file or --decimal",
                       value, format_.numbers.mark);
  }
  if (!format_.picked && parse_number(bare(row.spelling), format_.numbers)) {
    return fmt::format("{} is not a number; if the value comes first, give --columns 2,1", value);
  }
  return fmt::format("{} is not a number", value);
}

verdict check_name(std::string_view spelling) {
  std::string buffer;
  if (!field_text(spelling, buffer)) {
    return verdict::after_quote;
  }
  const auto name = name_of(spelling, buffer);
  if (name.empty() || name.size() > longest_name) {
    return name.empty() ? verdict::no_name : verdict::long_name;
  }
  if (name.contains('\0')) {
    return verdict::binary_name;
  }
  return is_utf8(name) ? verdict::row : verdict::not_utf8;
}

std::string_view name_of(std::string_view spelling, std::string& buffer) {
  return bare(field_text(spelling, buffer).value_or(""));
}

std::string_view bare(std::string_view text) {
  constexpr std::string_view hard_space = "\u00A0";
  text = trimmed(text);
  while (text.starts_with(hard_space)) {
    text = trimmed(text.substr(hard_space.size()));
  }
  while (text.ends_with(hard_space)) {
    text = trimmed(text.substr(0, text.size() - hard_space.size()));
  }
  return text;
}

std::string_view first_line(std::string_view text) {
  // In pieces, so that many lines that end in one way do not each search all the text for the
  // other.
  constexpr std::size_t piece_size = 256;
  for (std::size_t at = 0; at < text.size(); at += piece_size) {
    const auto piece = text.substr(at, piece_size);
    const auto feed = piece.find('\n');
    const auto end = std::min(feed, piece.substr(0, feed).find('\r'));
    if (end != std::string_view::npos) {
      return text.substr(0, at + end);
    }
  }
  return text;
}

bool is_comment(std::string_view line) {
  return line.starts_with("# ") || line.starts_with("##");
}

} // namespace troupe::app::brc
