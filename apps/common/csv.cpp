#include "common/csv.hpp"

#include "common/text.hpp"

namespace troupe::app {

bool row_splitter::split(std::string_view row, char delimiter) {
  fields_.clear();
  unquoted_.clear();
  unquoted_.reserve(row.size()); // Fields point into it, so it must not grow.
  while (true) {
    auto end = row.find(delimiter);
    const auto field = trimmed(row.substr(0, end));
    if (field.starts_with('"')) {
      row.remove_prefix(static_cast<std::size_t>(field.data() - row.data()) + 1);
      if (!take_quoted(row)) {
        return false;
      }
      end = row.find(delimiter);
      if (!trimmed(row.substr(0, end)).empty()) {
        return false;
      }
    } else {
      fields_.push_back(field);
    }
    if (end == std::string_view::npos) {
      return true;
    }
    row.remove_prefix(end + 1);
  }
}

/// Takes a field whose opening quote is already gone, and its closing quote.
bool row_splitter::take_quoted(std::string_view& rest) {
  const auto start = unquoted_.size();
  for (auto quote = rest.find('"'); quote != std::string_view::npos; quote = rest.find('"')) {
    const bool doubled = rest.substr(quote + 1).starts_with('"');
    unquoted_ += rest.substr(0, quote + (doubled ? 1 : 0));
    rest.remove_prefix(quote + (doubled ? 2 : 1));
    if (!doubled) {
      fields_.push_back(std::string_view{unquoted_}.substr(start));
      return true;
    }
  }
  return false;
}

} // namespace troupe::app
