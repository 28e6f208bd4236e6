#include "whois/replies/fields.hpp"

#include "whois/replies/pattern_set.hpp"

#include <algorithm>

namespace troupe::app::whois {

namespace {

/// Keys of a record's fields. A key under a heading is also tried as "heading key".
constexpr std::pair<field, std::string_view> fields[] = {
    {field::domain, R"(domain(?: ?name)?|(?:nombre de )?dominio|nom de domaine)"},
    {field::status, R"((?:domain |registration |epp |query )?(?:status|state)|状態)"},
    {field::created,
     R"((?:domain |record |entry |domain record |original )?(?:created|creation|create|registered|registration|activated|activation|connected|assigned|commencement))"
     R"((?: (?:on|at|date|time))?|date (?:created|registered|de création)|domain name commencement date|domain dateregistered|fecha de (?:registro|creaci[oó]n)|登録年月日)"},
    {field::expires,
     R"((?:(?:registry|domain|record|registrar registration) )?(?:expir(?:y|es?|ed|ation)|exp|renewal|will expire))"
     R"((?: (?:on|at|date|time))?|paid till|valid (?:until|till|to|date)|validity|date (?:renewal|d'expiration)|domain datebilleduntil|fecha de (?:vencimiento|expiraci[oó]n)|有効期限)"},
    {field::name_server,
     R"((?:domain |primary )?(?:n|name ?)servers?(?: \d+| in (?:the )?listed order| information)?|(?:domain |dns )servers(?: in listed order)?|ns ?\d*|host ?name|servidores de nombre.*|ネームサーバ)"},
    {field::registrar,
     R"((?:sponsoring |current |authorized )?registrar(?: name| organi[sz]ation(?: name)?)?|registration service provider)"},
    {field::organization,
     R"((?:registrant|holder|owner)(?: contact)? (?:organi[sz]ation|org|company)(?: name)?|org|org name|company english name.*)"},
    {field::registrant,
     R"((?:domain )?(?:registrant|holder|owner)(?: contact)?(?: name)?|registered for|登録者名)"},
    {field::handle,
     R"((?:admin(?:istrative)?|tech(?:nical)?|billing) (?:c|id|contact)(?: name)?|(?:registry )?domain id|roid)"},
    {field::referral, R"((?:registrar )?whois(?: server)?)"},
};

constexpr std::string_view withheld =
    R"((?i)redacted|not disclosed|non-public|data protected|gdpr|^(?:n/?a|none|null|hidden|private|not (?:available|applicable|shown|published)|-*)$|^(?:please query|visit) )";

constexpr std::string_view taken_statuses =
    R"(^(?:\d+ )?(?:ok|active|inactive|connect|registered|taken|delegated|published|paid|live|expired|suspended|deactivated|locked|frozen|failed|exist|busy|in use|in transfer|(?:in )?quarantine|to be released|(?:on.?)?hold)\b|^(?:client|server|pending|redemption|grace)|period\b)";

constexpr std::string_view reserved_statuses = R"(\b(?:reserved|unassignable|not.open)\b)";

} // namespace

field field_named(std::string_view key) {
  static const pattern_set all{column(fields, &std::pair<field, std::string_view>::second),
                               RE2::ANCHOR_BOTH};
  const auto found = all.matches(key);
  return found.empty() ? field::other : fields[std::ranges::min(found)].first;
}

bool is_withheld(std::string_view value) {
  static const RE2 pattern{re2_text(withheld)};
  return RE2::PartialMatch(re2_text(value), pattern);
}

bool is_taken_status(std::string_view status) {
  static const RE2 pattern{re2_text(taken_statuses)};
  return RE2::PartialMatch(re2_text(status), pattern);
}

bool is_reserved_status(std::string_view status) {
  static const RE2 pattern{re2_text(reserved_statuses)};
  return RE2::PartialMatch(re2_text(status), pattern);
}

} // namespace troupe::app::whois
