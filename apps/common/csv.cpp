#include "common/csv.hpp"

#include "common/text.hpp"

#include <algorithm>

namespace troupe::app {

namespace {

/// Where the quote that opens at `opening` closes, or `npos`.
std::size_t closing_quote(std::string_view text, std::size_t opening) {
  auto quote = text.find('"', opening + 1);
  while (quote != std::string_view::npos && text.substr(quote + 1).starts_with('"')) {
    quote = text.find('"', quote + 2);
  }
  return quote;
}

} // namespace

std::optional<std::size_t> first_field_size(std::string_view row, char delimiter) {
  const auto end = std::min(row.find(delimiter), row.size());
  const auto field = trimmed(row.substr(0, end));
  if (!field.starts_with('"')) {
    return end;
  }
  const auto closing = closing_quote(row, static_cast<std::size_t>(field.data() - row.data()));
  if (closing == std::string_view::npos) {
    return std::nullopt;
  }
  return closing < end ? end : std::min(row.find(delimiter, closing), row.size());
}

std::optional<std::string_view> field_text(std::string_view field, std::string& buffer) {
  field = trimmed(field);
  if (!field.starts_with('"')) {
    return field;
  }
  if (closing_quote(field, 0) != field.size() - 1) {
    return std::nullopt;
  }
  field = field.substr(1, field.size() - 2);
  if (!field.contains('"')) {
    return field;
  }
  const auto start = buffer.size();
  for (std::size_t at = 0; at < field.size(); at += field[at] == '"' ? 2 : 1) {
    buffer += field[at];
  }
  return std::string_view{buffer}.substr(start);
}

bool row_splitter::split(std::string_view row, char delimiter) {
  fields_.clear();
  unquoted_.clear();
  unquoted_.reserve(row.size()); // Fields point into it, so it must not grow.
  while (true) {
    const auto size = first_field_size(row, delimiter);
    const auto text = size ? field_text(row.substr(0, *size), unquoted_) : std::nullopt;
    if (!text) {
      return false;
    }
    fields_.push_back(*text);
    if (*size == row.size()) {
      return true;
    }
    row.remove_prefix(*size + 1);
  }
}

} // namespace troupe::app
