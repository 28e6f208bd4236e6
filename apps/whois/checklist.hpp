#pragma once

#include "whois/journal.hpp"
#include "whois/report.hpp"

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace troupe::app::whois {

/// Sees to it that each domain is asked about once, and that each word gets its rows.
class checklist {
public:
  /// Keeps a journal if `journal_path` is not empty.
  checklist(report& rows, const std::string& journal_path);

  /// Prints the row at once if the journal has it. `word` must outlive the list.
  void add(std::string_view word, const std::string& domain);

  /// Those that have to be asked about.
  [[nodiscard]] const std::vector<std::string>& domains() const { return domains_; }

  /// How many rows the journal gave.
  [[nodiscard]] std::int64_t resumed() const { return resumed_; }

  void settle(std::size_t index, const finding& found);

private:
  report& rows_;
  std::optional<journal> journal_;
  std::vector<std::string> domains_;
  /// For each of `domains_`.
  std::vector<std::vector<std::string_view>> words_;
  std::unordered_map<std::string, std::size_t> indices_;
  std::int64_t resumed_ = 0;
};

} // namespace troupe::app::whois
