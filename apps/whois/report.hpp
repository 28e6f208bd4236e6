#pragma once

#include "common/output.hpp"
#include "whois/verdict.hpp"

#include <optional>
#include <string>
#include <vector>

namespace troupe::app::whois {

/// A line of JSON.
[[nodiscard]] std::string json_row(std::optional<std::string_view> word, std::string_view domain,
                                   const finding& found);

/// Prints rows on standard output, and counts them.
class report {
public:
  /// `format` is "text", "csv" or "jsonl". With `only`, other verdicts are just counted.
  report(std::string_view format, std::vector<verdict> only);

  void add(std::string_view word, std::string_view domain, const finding& found);
  void flush() { out_.flush(); }
  void finish() { out_.finish(); }

  [[nodiscard]] std::int64_t count(verdict of) const {
    return counts_.at(static_cast<std::size_t>(of));
  }

  /// "12 available, 30 registered".
  [[nodiscard]] std::string tally() const;

private:
  enum class layout : std::uint8_t { text, csv, jsonl };

  layout layout_;
  std::vector<verdict> only_;
  output out_;
  bool colours_;
  std::array<std::int64_t, verdict_names.size()> counts_{};
};

} // namespace troupe::app::whois
