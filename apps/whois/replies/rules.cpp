// To teach troupe a registry's wording, add a row to one of these tables. Patterns are RE2's.

#include "whois/replies/rules.hpp"

#include <re2/re2.h>
#include <re2/set.h>

#include <algorithm>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace troupe::app::whois {

namespace {

/// Ways to say "no record". They count only in a statement made of nothing but these and
/// `neutral_clauses`, so never inside a legal notice, and never of another name.
constexpr std::string_view no_record_clauses[] = {
    R"(SUBJECT?(?:(?:is|was|has|have|are) )?not (?:been |yet |currently )?(?:found|registe?red)PLACE?)",
    R"(SUBJECT?(?:does not|doesn't|do not|not) existPLACE?)",
    R"(SUBJECT?(?:is )?(?:currently )?(?:available|free)(?: for (?:registration|purchase)| to register)?)",
    R"(SUBJECT(?:is )?not available in our (?:whois )?database)",
    R"((?:there (?:is|are|was|were) )?no (?:matching |such |domain )?(?:match|matches|data|entry|entries|information|(?:record|result|object|domain)s?(?: name)?))"
    R"((?: (?:was|were|is))?(?: found| available| exists?| matched| matching)?(?: (?:for |about |on |matching |to match )?TARGET)?(?: found)?PLACE?)",
    R"(nothing found(?: for TARGET)?)",
    R"(SUBJECT?no (?:match|object found|entries found))",
    R"((?:we )?do not have an entry in our database matching TARGET)",
    R"((?:object|domain)_not_found|2\d\d (?:available|free)|unregistered|no found|not find matchingrecord)",
    R"((?:el )?(?:dominio |domínio )?(?:@ )?(?:no existe|no encontrado|no registrado|no se encuentra registrado(?: en nic \pL+)?|não encontrado))",
    R"(nincs tal[aá]lat|nicht gefunden|aucun résultat|домен не найден)",
    R"((?:该|此)?(?:域名)?(?:未被?注册|不存在)|.{0,20}등록되어 있지 않습니다)",
};

/// What may stand beside a "no record" in one statement without changing its meaning.
constexpr std::string_view neutral_clauses[] = {
    R"((?:but )?SUBJECT?|(?:domain |registration |query ?_?)?(?:status|state|result|response|message))",
    R"((?:whois )?error(?: code)?(?: for @)?|(?:error )?(?:\d{1,2}|[12]\d\d)|sorry|unfortunately)",
};

/// Abbreviations for the two tables above.
constexpr std::pair<std::string_view, std::string_view> phrases[] = {
    {"SUBJECT",
     R"((?:(?:(?:the|this|that|your) )?(?:(?:requested|queried|specified) )?(?:(?:domain ?name|domain|name|object|data|record|entry|key)(?: you requested)?(?: @)?|@)(?: |$)))"},
    {"TARGET",
     R"((?:(?:(?:the|this|that|your) )?(?:selected |requested )?(?:query|(?:search|request)(?: criteria)?|sources?|domain ?name|domain|name|object)(?: @)?|@))"},
    {"PLACE", R"((?: in (?:the |our |this )?(?:[\w.-]+ ){0,3}(?:database|registry|system)))"},
};

/// Where in a reply a rule counts.
enum class scope : std::uint8_t {
  anywhere,
  /// Not in a statement of what may or would happen.
  facts,
  /// Only in a short statement with no legal language: these are single suspicious words.
  messages,
};

struct rule {
  sign means;
  scope within;
  std::string_view pattern;
};

/// Searched for in every statement. Any of them rules out `available`.
constexpr rule rules[] = {
    {sign::throttled, scope::facts,
     R"(too (?:many|much|fast|frequent|short|often|quick)|slow down|try (?:again|later)|retry (?:in|after|later)|wait (?:for )?(?:\d|a ))"},
    {sign::throttled, scope::facts,
     R"((?:limit|quota|rate|maximum)\b.{0,40}\b(?:exceeded|reached|exhausted)|(?:exceeded|reached)\b.{0,50}\b(?:limit|quota|rate|maximum|number|allow))"},
    {sign::throttled, scope::facts,
     R"(temporarily (?:un|not|blocked|denied|disabled|refused)|(?:server|service|system|database) (?:is )?(?:too |currently )?(?:busy|unavailable|down|overloaded))"},
    {sign::throttled, scope::facts,
     R"(\b(?:you|your [a-z ]{2,20}|ip|client) (?:is|are|has been|have been) (?:\w+ )?(?:blocked|banned|blacklisted|throttled|denied|(?:rate.)?limited))"},
    {sign::throttled, scope::messages,
     R"(\b(?:quota|throttl|rate.?limit|exceed(?:ed|s)?\b|excessive|blacklist|banned|busy|overload|cool.?(?:down|off)|back.?off|come back|(?:access|permission|query|request|connection) (?:denied|refused|rejected)))"},
    {sign::throttled, scope::messages,
     R"(频繁|过快|超过|稍后|繁忙|制限|превышен|l[ií]mite\b|demasiad|zu viele|trop de|excedid)"},

    {sign::reserved, scope::anywhere,
     R"((?:\b(?:this|the|requested) (?:domain ?name|domain|name|string|label)|^(?:domain ?name|domain|name)|@) (?:(?:is|has been|was) )?(?:\w+ ){0,2}(?:reserved|blocked|prohibited|restricted|forbidden|protected|withheld)\b)"},
    {sign::reserved, scope::facts,
     R"(\breserved (?:by|for|domain|name|word|list)|(?:registry|is|been) reserved|\bdpml\b|\b(?:adult|global|brand) ?block|\b(?:premium|platinum) (?:domain|name))"},
    {sign::reserved, scope::facts,
     R"((?:not |un)available for (?:\S+ ){0,2}registration|can ?not be registered|registration of this domain is restricted)"},
    {sign::reserved, scope::messages,
     R"(\b(?:reserved|prohibited|blocked|premium|unassignable|not.open)\b|(?:@|domain|name|status:) (?:is )?(?:not |un)available$|保留|禁止注册)"},

    {sign::invalid, scope::facts, R"(contravenes .{0,40}naming rules)"},
    {sign::invalid, scope::messages,
     R"(\b(?:invalid|illegal|malformed|incorrect|wrong) (?:domain|name|input|characters?|label)|status: invalid|(?:@|domain|name) is (?:invalid|not valid)|not a valid domain|non.?bijective)"},

    {sign::trouble, scope::anywhere,
     R"(<(?:!doctype|html|head|body)\b|^http/\d|[\x00-\x08\x0e-\x1a])"},
    {sign::trouble, scope::messages,
     R"(\b(?:errors?|fail\w*|fatal|exception|unable|cannot|could not|unavailable|timeout|timed out|maintenance|offline|outage|degraded|denied|refused|rejected|suspended|limit|limits|later|wait|retry|temporar\w+|unsupported|not supported|unauthori[sz]ed|forbidden|incomplete|pending|quarantine\w*|redemption|auction|release process)\b)"},
    {sign::trouble, scope::facts,
     R"((?:not|no longer) (?:authoritative|served|managed|handled)|(?:service|server) (?:has been|has|is|was) (?:retired|discontinued|moved|shut)|for that zone|(?:tld|zone) (?:is )?not)"},
};

/// Marks a statement of what may or would happen, or of a standing rule.
constexpr std::string_view conditional =
    R"(^access to the .{0,30}services? is rate.limited|\bnote that .{0,20}limit is \d|not indicative|)"
    R"(\b(?:if|may|might|unless|whether|in case|agrees?|terms|such as|does not (?:guarantee|mean|indicate))\b)";

/// Marks a statement as part of a legal notice or a banner.
constexpr std::string_view legal =
    R"(\b(?:rights?|copyright|purposes?|liable|warrant\w+|guarantee\w*|consent|permission of|advertising|solicitations?|unsolicited|repackaging|disseminat\w+|reproduc\w+|distribution|expressly|strictly|prosecut\w+|accuracy|abuse|policy|law|otherwise|use of)\b)"
    R"(|©|\b(?:prejudice|statutory|constitutes?|in compliance with)\b|^\(?[a-z]\) |(?:prohibited|forbidden) to\b)";

constexpr std::size_t longest_message = 160;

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
    {field::contact,
     R"((?:admin(?:istrative)?|tech(?:nical)?|billing) (?:c|id|contact)(?: name)?)"},
    {field::referral, R"((?:registrar )?whois(?: server)?)"},
};

constexpr std::string_view withheld =
    R"((?i)redacted|not disclosed|non-public|data protected|gdpr|^(?:n/?a|none|null|hidden|private|not (?:available|applicable|shown|published)|-*)$|^(?:please query|visit) )";

constexpr std::string_view taken_statuses =
    R"(^(?:\d+ )?(?:ok|active|inactive|connect|registered|taken|delegated|published|paid|live|expired|suspended|deactivated|locked|frozen|failed|exist|busy|in use|in transfer|(?:in )?quarantine|to be released|(?:on.?)?hold)\b|^(?:client|server|pending|redemption|grace)|period\b)";

constexpr std::string_view reserved_statuses = R"(\b(?:reserved|unassignable|not.open)\b)";

re2::StringPiece piece(std::string_view text) {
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
    set_.Match(piece(text), &found);
    return found;
  }

private:
  RE2::Set set_;
};

template <class Table, class Pattern>
std::vector<std::string> column(const Table& table, Pattern pattern) {
  std::vector<std::string> patterns;
  for (const auto& row : table) {
    patterns.emplace_back(row.*pattern);
  }
  return patterns;
}

/// One pattern for any of `clauses`, with `phrases` written out.
std::string any_of(std::span<const std::string_view> clauses) {
  std::string pattern;
  for (const auto clause : clauses) {
    pattern.append(pattern.empty() ? "" : "|").append(clause);
  }
  for (const auto& [name, phrase] : phrases) {
    for (auto at = pattern.find(name); at != std::string::npos; at = pattern.find(name, at)) {
      pattern.replace(at, name.size(), phrase);
    }
  }
  return pattern;
}

/// The sign of a statement that is made of known clauses alone.
std::optional<sign> sign_of_clauses(std::string_view statement) {
  static const RE2 no_record{any_of(no_record_clauses)};
  static const RE2 neutral{any_of(neutral_clauses)};
  static const RE2 next_clause{R"( ?(.*?) ?(?:\(s\)|[:,;!()/]| - |\.+(?: |$)|$))"};
  auto found = sign::none;
  auto rest = piece(statement);
  for (re2::StringPiece clause; !rest.empty() && RE2::Consume(&rest, next_clause, &clause);) {
    if (RE2::FullMatch(clause, no_record)) {
      found = sign::no_record;
    } else if (!RE2::FullMatch(clause, neutral)) {
      return std::nullopt;
    }
  }
  return rest.empty() ? std::optional{found} : std::nullopt;
}

} // namespace

sign sign_of(std::string_view statement) {
  static const pattern_set all{column(rules, &rule::pattern), RE2::UNANCHORED};
  static const RE2 is_conditional{piece(conditional)};
  static const RE2 is_legal{piece(legal)};
  const bool brief = statement.size() <= longest_message;
  if (const auto plain = brief ? sign_of_clauses(statement) : std::nullopt) {
    return *plain;
  }
  auto strongest = sign::none;
  for (const auto position : all.matches(statement)) {
    const auto& [means, within, pattern] = rules[position];
    const bool fact = !RE2::PartialMatch(piece(statement), is_conditional);
    if (within == scope::anywhere || (within == scope::facts && fact) ||
        (fact && brief && !RE2::PartialMatch(piece(statement), is_legal))) {
      strongest = std::max(strongest, means);
    }
  }
  return strongest;
}

field field_named(std::string_view key) {
  static const pattern_set all{column(fields, &std::pair<field, std::string_view>::second),
                               RE2::ANCHOR_BOTH};
  const auto found = all.matches(key);
  return found.empty() ? field::other : fields[std::ranges::min(found)].first;
}

bool is_withheld(std::string_view value) {
  static const RE2 pattern{piece(withheld)};
  return RE2::PartialMatch(piece(value), pattern);
}

bool is_taken_status(std::string_view status) {
  static const RE2 pattern{piece(taken_statuses)};
  return RE2::PartialMatch(piece(status), pattern);
}

bool is_reserved_status(std::string_view status) {
  static const RE2 pattern{piece(reserved_statuses)};
  return RE2::PartialMatch(piece(status), pattern);
}

} // namespace troupe::app::whois
