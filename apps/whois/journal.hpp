#pragma once

#include "whois/descriptor.hpp"
#include "whois/verdict.hpp"

#include <string>
#include <unordered_map>

namespace troupe::app::whois {

/// The file behind `--resume`, which one run holds at a time. docs/whois.md gives its format.
class journal {
public:
  /// Opens or makes the file. Throws, and changes nothing, if it is something else.
  explicit journal(std::string path);

  /// What an earlier run found, unless that was `unknown`.
  [[nodiscard]] const finding* find(const std::string& domain) const;

  /// When this returns, the entry outlives the process.
  void add(const std::string& domain, const finding& found);

private:
  void append(std::string_view text);
  [[nodiscard]] std::string contents() const;
  void read_entry(std::string_view line, std::size_t number);
  [[noreturn]] void fail(const std::string& action) const;

  std::string path_;
  descriptor file_;
  std::unordered_map<std::string, finding> known_;
};

} // namespace troupe::app::whois
