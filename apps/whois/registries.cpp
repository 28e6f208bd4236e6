#include "whois/registries.hpp"

#include <utility>

namespace troupe::app::whois {

namespace {

struct question_form {
  std::string_view hosts;
  std::string_view before;
  std::string_view after;
};

constexpr question_form question_forms[] = {
    {"verisign-grs.com", "domain ", ""},
    {"denic.de", "-T dn,ace ", ""},
    {"jprs.jp", "", "/e"},
};

/// Queries a second.
constexpr std::pair<std::string_view, double> limits[] = {
    {"nic.uk", 5},         {"nominet.uk", 5},
    {"sidn.nl", 1},        {"domain-registry.nl", 1},
    {"centralnic.com", 2}, {"centralnicregistry.com", 2},
};

/// A server, and its suffixes with a space on either side.
constexpr std::pair<std::string_view, std::string_view> own_registries[] = {
    {"whois.centralnic.com",
     " ae.org br.com cn.com com.de com.se de.com eu.com gb.net gr.com hu.net"
     " jp.net jpn.com mex.com ru.com sa.com se.net uk.com uk.net us.com"
     " us.org za.bz za.com "},
    {"whois.co.ca", " co.ca "},
    {"whois.co.pl", " co.pl "},
    {"whois.edu.cn", " edu.cn "},
    {"whois.eu.org", " eu.org "},
    {"whois.gov.za", " gov.za "},
    {"whois.in.ua", " in.ua "},
    {"whois.ja.net", " ac.uk gov.uk "},
    {"whois.registry.net.za", " co.za "},
    {"org-whois.registry.net.za", " org.za "},
    {"whois.za.org", " za.org "},
};

bool is_within(std::string_view host, std::string_view domain) {
  return host == domain || (host.ends_with(domain) && host[host.size() - domain.size() - 1] == '.');
}

} // namespace

std::string whois_question(std::string_view host, std::string_view domain) {
  for (const auto& [hosts, before, after] : question_forms) {
    if (is_within(host, hosts)) {
      return std::string{before}.append(domain).append(after);
    }
  }
  return std::string{domain};
}

std::optional<double> known_limit(std::string_view host) {
  for (const auto& [hosts, limit] : limits) {
    if (is_within(host, hosts)) {
      return limit;
    }
  }
  return std::nullopt;
}

std::string_view own_registry_of(std::string_view suffix) {
  if (suffix.contains('.')) {
    const auto word = std::string{" "}.append(suffix).append(" ");
    for (const auto& [server, suffixes] : own_registries) {
      if (suffixes.contains(word)) {
        return server;
      }
    }
  }
  return {};
}

} // namespace troupe::app::whois
