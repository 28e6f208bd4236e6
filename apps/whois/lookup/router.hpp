#pragma once

#include "whois/lookup/directory.hpp"
#include "whois/lookup/pacer.hpp"

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

namespace troupe::app::whois {

/// The end of one domain's look-up.
struct settled {
  /// Its position in the list of domains.
  std::size_t index = 0;
  finding found;
  /// It is unknown because no connection to its registry could be made.
  bool unreachable = false;
};

/// Decides whom to ask about each domain: the registry over RDAP, then over WHOIS, whose server the
/// root may have to name first, and at last the registrar. It does no input or output.
class router {
public:
  /// What follows from a step.
  struct steps {
    std::vector<query> queries;
    std::vector<settled> ends;
  };

  /// Both must outlive the router.
  router(const std::vector<std::string>& domains, const directory& servers)
      : domains_{domains}, servers_{servers} {}

  void start(std::size_t index, steps& next);
  void advance(const concluded& done, steps& next);

private:
  /// What the root says of a TLD, or the domains that wait to hear it.
  struct tld_entry {
    std::optional<answer> root_said;
    std::vector<std::size_t> waiting;
  };

  void ask(std::size_t index, server to, role asked_as, steps& next) const;
  void try_whois(std::size_t index, steps& next);
  void follow_root(std::size_t index, const answer& root_said, steps& next);
  void take_verdict(const concluded& done, steps& next);
  void add_details(std::size_t index, const answer& registrar_said, steps& next);
  void fail(std::size_t index, answer failure, steps& next);

  const std::vector<std::string>& domains_;
  const directory& servers_;
  std::map<std::string, tld_entry, std::less<>> tlds_;
  /// For a domain at its second server: how RDAP failed, or what the registry said.
  std::unordered_map<std::size_t, answer> earlier_;
};

} // namespace troupe::app::whois
