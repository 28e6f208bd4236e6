// To teach troupe a registry's wording, add a row to one of these tables. Patterns are RE2's.

#include "whois/replies/rules.hpp"

#include "whois/replies/boilerplate.hpp"
#include "whois/replies/pattern_set.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace troupe::app::whois {

namespace {

/// Ways to say "no record". They count only in a statement made of nothing but these and
/// `neutral_clauses`, so never inside a legal notice, and never of another name.
constexpr std::string_view no_record_clauses[] = {
    R"(SUBJECT?(?:(?:is|was|has|have|are|could) )?not (?:been |be |yet |currently )?(?:found|registe?red)PLACE?)",
    R"(SUBJECT?(?:does not|doesn't|do not|not) existPLACE?)",
    R"(SUBJECT?(?:is )?(?:currently )?(?:available|free)(?: for (?:registration|purchase)| to register)?)",
    R"(SUBJECT(?:is )?not available in our (?:whois )?database)",
    (R"((?:there (?:is|are|was|were) )?no (?:matching |such |domain )?(?:match|matches|data|entry|entries|information|(?:record|result|object|domain)s?(?: name)?))"
     R"((?: (?:was|were|is))?(?: found| available| exists?| matched| matching)?(?: (?:for |about |on |matching |to match |corresponding to )?TARGET)?(?: (?:has been |was )?found)?PLACE?)"),
    R"((?:TARGET returned (?:no|0)|0) (?:object|record|result|matche|entrie)s(?: found)?|unable to find TARGET)",
    R"(you queried for @ but this server does not have any data for @)",
    R"(nothing found(?: for TARGET)?)",
    R"(SUBJECT?no (?:match|object found|entries found))",
    R"((?:we )?do not have an entry in our database matching TARGET)",
    R"((?:(?:object|domain)_)?not_found(?:_domain\w*)?|2\d\d (?:available|free)|unregistered|no found|not find matchingrecord)",
    R"((?:el )?(?:dominio |domínio )?(?:@ )?(?:no existe|no encontrado|no registrado|no se encuentra registrado(?: en nic \pL+)?|não encontrado))",
    R"(nincs tal[aá]lat|(?:domain )?nicht (?:gefunden|registriert)|aucun résultat|domaine non trouvé|домен не найден)",
    R"((?:该|此)?(?:域名)?(?:未被?注册|不存在)|(?:未|没有)找到(?:匹配的?)?记录|.{0,20}등록되어 있지 않습니다)",
};

/// What may stand beside a "no record" in one statement without changing its meaning.
constexpr std::string_view neutral_clauses[] = {
    R"((?:but )?SUBJECT?|(?:domain |registration |query ?_?)?(?:status|state|result|response|message))",
    R"((?:whois )?error(?: code)?(?: for @)?|(?:error )?10[13]|sorry|unfortunately)",
};

/// Made of the clauses above, and yet no answer: a failure says as much, or a value is to follow.
constexpr std::string_view too_vague =
    R"((?:^|: )no (?:data|information)(?: (?:is )?available)?\.?$|\b(?:available|free) ?:|^(?:whois )?error\W*$)";

/// Abbreviations for the tables of clauses.
constexpr phrase phrases[] = {
    {"SUBJECT",
     R"((?:(?:(?:the|this|that|your) )?(?:(?:requested|queried|specified) )?(?:(?:domain ?name|domain|name|object|data|record|entry|key|resource)(?: (?:that )?you (?:have )?(?:requested|are looking for|searched for))?(?: @)?|@)(?: |$)))"},
    {"TARGET",
     R"((?:(?:(?:the|this|that|your) )?(?:selected |requested )?(?:query|(?:search|request)(?: criteria)?|sources?|domain ?name|domain|name|object)(?: @)?|@))"},
    {"PLACE",
     R"((?: in (?:the |our |this )?(?:[\w.-]+ ){0,3}(?:database|registry|system|sources?)(?: or registrar ?s whois server)?))"},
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

    {sign::throttled, scope::anywhere,
     R"(^(?:access|query|request|lookup) (?:is )?(?:denied|refused|blocked))"},
    {sign::throttled, scope::messages,
     R"(\b(?:only|max\w*) \d+ \w+ (?:per|a|an|every) |\b(?:allowance|high load)\b|rate (?:is )?too high)"},

    {sign::reserved, scope::anywhere,
     R"((?:\b(?:this|the|requested) (?:domain ?name|domain|name|string|label)|^(?:domain ?name|domain|name)|@) (?:(?:is|has been|was) )?(?:\w+ ){0,2}(?:reserved|blocked|prohibited|restricted|forbidden|protected|withheld)\b)"},
    {sign::reserved, scope::facts,
     R"(\breserved (?:by|for|under|pursuant|domain|name|word|list)|\bblocked (?:by|under)|name collision|(?:registry|is|been) reserved|\bdpml\b|\b(?:adult|global|brand) ?block|\b(?:premium|platinum) (?:domain|name))"},
    {sign::reserved, scope::facts,
     R"((?:not |un)available for (?:\S+ ){0,2}registration|can ?not be registered|registration of this domain is restricted)"},
    {sign::reserved, scope::messages,
     R"(\b(?:reserved|prohibited|blocked|premium|unassignable|not.open)\b|(?:@|domain|name|status:) (?:is )?(?:not |un)available$|保留|禁止注册)"},

    {sign::invalid, scope::facts, R"(contravenes .{0,40}naming rules)"},
    {sign::invalid, scope::messages,
     R"(\b(?:invalid|illegal|malformed|incorrect|wrong) (?:domain|name|input|characters?|label)|status: invalid|(?:@|domain|name) is (?:invalid|not valid)|not a valid domain|non.?bijective)"},

    {sign::trouble, scope::anywhere,
     R"(<(?:!doctype|html|head|body)\b|^(?:nginx|apache)\b|^http/\d|[\x00-\x08\x0e-\x1a])"},
    {sign::trouble, scope::messages,
     R"(\b(?:errors?|fail\w*|fatal|exception|unable|cannot|could not|unavailable|timeout|timed out|maintenance|offline|outage|degraded|denied|refused|rejected|suspended|limit|limits|later|wait|retry|temporar\w+|unsupported|not supported|unauthori[sz]ed|forbidden|incomplete|pending|quarantine\w*|redemption|auction|taken|already|on hold|being updated|release process)\b)"},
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

/// The sign of a statement that is made of known clauses alone.
std::optional<sign> sign_of_clauses(std::string_view statement) {
  static const RE2 no_record{any_of(no_record_clauses, phrases)};
  static const RE2 neutral{any_of(neutral_clauses, phrases)};
  static const RE2 next_clause{R"( ?(.*?) ?(?:\(s\)|[:,;!()/]| - |\.+(?: |$)|$))"};
  static const RE2 is_vague{re2_text(too_vague)};
  auto found = sign::none;
  auto rest = re2_text(statement);
  for (re2::StringPiece clause; !rest.empty() && RE2::Consume(&rest, next_clause, &clause);) {
    if (RE2::FullMatch(clause, no_record)) {
      found = sign::no_record;
    } else if (!RE2::FullMatch(clause, neutral)) {
      return std::nullopt;
    }
  }
  const bool known = rest.empty() && !RE2::PartialMatch(re2_text(statement), is_vague);
  return known ? std::optional{found} : std::nullopt;
}

} // namespace

sign sign_of(std::string_view statement, setting where) {
  static const pattern_set all{column(rules, &rule::pattern), RE2::UNANCHORED};
  static const RE2 supposition{"(?:^|[.,;!] )[^.,;!]*(?:" + std::string{conditional} + ").*"};
  static const RE2 is_legal{re2_text(legal)};
  const bool brief = statement.size() <= longest_message;
  if (const auto plain = brief ? sign_of_clauses(statement) : std::nullopt) {
    return *plain;
  }
  auto strongest = sign::none;
  if (where == setting::cause || !is_boilerplate(statement, where == setting::notice)) {
    strongest = sign::stray;
  }
  const auto matched = all.matches(statement);
  if (matched.empty()) {
    return strongest;
  }
  std::string facts{statement};
  const auto in_facts = RE2::Replace(&facts, supposition, "") ? all.matches(facts) : matched;
  const bool is_message = brief && !RE2::PartialMatch(re2_text(statement), is_legal);
  for (const auto position : matched) {
    const auto& [means, within, pattern] = rules[position];
    const bool is_fact = std::ranges::count(in_facts, position) > 0;
    if (within == scope::anywhere || (is_fact && (within == scope::facts || is_message))) {
      strongest = std::max(strongest, means);
    }
  }
  return strongest;
}

} // namespace troupe::app::whois
