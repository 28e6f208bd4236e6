#pragma once

#include <re2/re2.h>
#include <re2/set.h>

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace troupe::app::whois {

inline re2::StringPiece re2_text(std::string_view text) {
  return {text.data(), text.size()};
}

/// Patterns that are all tried in one pass over the text.
class pattern_set {
public:
  pattern_set(const std::vector<std::string>& patterns, RE2::Anchor anchor)
      : set_{RE2::DefaultOptions, anchor} {
    for (const auto& pattern : patterns) {
      if (set_.Add(pattern, nullptr) < 0) {
        throw std::logic_error{"bad reply rule: " + pattern};
      }
    }
    if (!set_.Compile()) {
      throw std::bad_alloc{};
    }
  }

  /// The positions of the patterns that match.
  [[nodiscard]] std::vector<int> matches(std::string_view text) const {
    std::vector<int> found;
    set_.Match(re2_text(text), &found);
    return found;
  }

private:
  RE2::Set set_;
};

/// An abbreviation in a table of patterns, and what it stands for.
using phrase = std::pair<std::string_view, std::string_view>;

/// One pattern for any of `patterns`, with `phrases` written out.
inline std::string any_of(std::span<const std::string_view> patterns,
                          std::span<const phrase> phrases) {
  std::string all;
  for (const auto pattern : patterns) {
    all.append(all.empty() ? "" : "|").append(pattern);
  }
  for (const auto& [name, meaning] : phrases) {
    for (auto at = all.find(name); at != std::string::npos; at = all.find(name, at)) {
      all.replace(at, name.size(), meaning);
    }
  }
  return all;
}

/// The patterns of a table.
template <class Table, class Pattern>
std::vector<std::string> column(const Table& table, Pattern pattern) {
  std::vector<std::string> patterns;
  for (const auto& row : table) {
    patterns.emplace_back(row.*pattern);
  }
  return patterns;
}

} // namespace troupe::app::whois
