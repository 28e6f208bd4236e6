#pragma once

#include "common/flags.hpp"
#include "whois/lookup/directory.hpp"
#include "whois/names/word_list.hpp"

#include <optional>
#include <string>
#include <vector>

namespace troupe::app::whois {

/// The flags of `troupe whois`.
struct settings {
  std::string path;
  list_format list;
  std::string format = "text";
  std::string resume;
  bool keep_going = false;
  std::optional<double> rate;
  double timeout = 10;
  std::string bootstrap_source;
  directory servers{.root = "whois.iana.org"};

  void declare(flags& to);

  // These two throw `usage_error`.
  [[nodiscard]] std::vector<std::string> tlds() const;
  [[nodiscard]] std::vector<verdict> only() const;

private:
  std::vector<std::string> tlds_{"com"};
  std::vector<std::string> only_;
};

} // namespace troupe::app::whois
