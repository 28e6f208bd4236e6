#include "brc/head/columns.hpp"

#include "common/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace troupe::app::brc {

namespace {

/// How many fields most lines have, of those that have several.
int usual_count(std::span<const sample_line> lines) {
  std::map<std::size_t, int> seen{{2, 0}};
  for (const auto& line : lines) {
    if (line.fields.size() > 1) {
      ++seen[line.fields.size()];
    }
  }
  // Among equals the widest, since titles are narrow.
  return static_cast<int>(
      std::max_element(seen.rbegin(), seen.rend(), [](const auto& one, const auto& other) {
        return one.second < other.second;
      })->first);
}

std::optional<int> column_numbered(const std::string& text, int count) {
  for (int column = 0; column < count; ++column) {
    if (std::to_string(column + 1) == text) {
      return column;
    }
  }
  return std::nullopt;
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

} // namespace

column_choice choose_columns(std::span<const sample_line> lines,
                             const std::array<std::string, 2>& asked) {
  column_choice choice{.count = usual_count(lines)};
  const auto matches = [&](const sample_line& line, const std::string& name) {
    const auto numbered = column_numbered(name, choice.count);
    return numbered ? std::vector{*numbered} : columns_named(line, name);
  };
  const auto is_wide = [&](const sample_line& line) {
    return std::ssize(line.fields) >= choice.count;
  };
  auto header = std::ranges::find_if(lines, [&](const sample_line& line) {
    return is_wide(line) && !matches(line, asked[0]).empty() && !matches(line, asked[1]).empty();
  });
  header = header != lines.end() ? header : std::ranges::find_if(lines, is_wide);
  const sample_line none;
  const sample_line& line = header != lines.end() ? *header : none;

  for (std::size_t i = 0; i < asked.size(); ++i) {
    const auto found = matches(line, asked[i]);
    if (found.size() != 1) {
      return {.refusal =
                  fmt::format("--columns: there is {} column {} among the {} in {}",
                              found.empty() ? "no" : "more than one", quoted_excerpt(asked[i]),
                              line.fields.size(), quoted_excerpt(line.text))};
    }
    choice.picked[i] = found.front();
    if (!column_numbered(asked[i], choice.count)) {
      choice.header = &*header;
    }
  }
  if (choice.picked[0] == choice.picked[1]) {
    return {.refusal = "--columns: the key and the value are the same column"};
  }
  return choice;
}

} // namespace troupe::app::brc
