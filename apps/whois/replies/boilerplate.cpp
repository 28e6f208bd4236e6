// What may stand beside a "no record". Anything else may be a refusal in new words, so a missing
// row costs an `unknown`, and a loose one may cost a false `available`.

#include "whois/replies/boilerplate.hpp"

#include "whois/replies/pattern_set.hpp"

#include <algorithm>

namespace troupe::app::whois {

namespace {

/// Whole sentences, without their full stop.
constexpr std::string_view forms[] = {
    // Who is speaking.
    R"((?:hello,? )?(?:this is |welcome to )?(?:the )?NAMES(?:top level domain )?(?:\S*whois\S*|rdap|registry)(?: (?:query|server|service|database|search))*(?: ready| #\w+| \(?(?:version|ver\.) ?\S*| v?\d\S*)*(?: (?:for|of|at|serving|-) .*|, the official .*| \(c\) .*| ?-)?)",
    R"(this is NAMES(?:query service|server) at \S+|\S+ - whois server for .*|\S+ \.\w+|\S+ whois \(\S+\))",
    R"(this (?:server|service) is (?:maintained|operated|provided|run) by .*|hello(?: \S+)?|welcome|thank you(?: for using .*)?)",
    R"((?:the|this) NAMES(?:database|server|service) (?:contains|only contains|is authoritative for|provides information) .*)",
    R"(please be advised that this whois server only contains .*|\S+ (?:accepts only|solo acepta) .*|types of queries are.*)",
    R"((?:\S+ ){0,2}version ?:? \S+|your (?:session|query|request) (?:has been|is|was) logged)",
    R"((?:this|data served) .*\b(?:utf-?8|unicode|ascii)\b.*|(?:note: )?this output has been filtered)",
    // When.
    R"((?:&gt;)* ?(?:whois |database |was )*(?:last )?(?:updated?|lookup made|request date|timestamp|query_?(?:date)?time|date)(?: of (?:the )?(?:whois|rdap) database)?(?: on| at)? ?:? TIME(?:&lt;)*|TIME(?: ip: \S+)?|request from [\d.:a-f]+)",
    R"(\w+ date format ?: .*|whois (?:displays data with a delay not exceeding|query results shown may lag) .*)",
    // The query's echo.
    R"((?:whois|query|querying|searching for|search results? for|information related to|object|domain_name|[\d.:a-f]+ request >>)[ :.]*(?:@|whois\.\S+))",
    R"((?:domain|whois) information(?: over whois protocol)?|end of whois record|script: \w+|search by domain name|result of search for .*|(?:object[ :.]+@ )?type[ :.]+(?:domain|templates))",
    // Where to read on.
    R"((?:(?:for|to) [^,]*?,? )?(?:please )?(?:see|visit|go to|refer to|browse to|use|type|contact) .*ADDRESS.*)",
    R"(for (?:more |further |detailed |\S+ )?(?:\S+ )?(?:information|details|help|search)\b.*|(?:to (?:search|register)|if you (?:would like|wish|want) to register|register your own) .*)",
    R"((?:(?:more |full |registrant |\S+ )?(?:details?|text|data|information|helpdesk|maint\w+|web interface .*?) )?(?:is )?(?:available )?(?:on web )?(?:at|on|\|)?(?:detail)? ?:? ?ADDRESS(?: \(.*\))?)",
    R"(.*\b(?:questions|issues)\b.* (?:send|sent|addressed) to\b.*|use -\w option .*|type the command .*|whois -h .*|you (?:can|may) (?:also )?(?:query|use) .*|all of registered .*|note: .* known as .*|with NAMES?whois, you can query .*)",
    R"(domain names (?:in the .* domains? )?can now be registered .*|top level domain ?: \S+)",
    R"((?:\w+ information about [^:]*: |status codes: |for more .*, )?(?:please )?visit ADDRESS|status codes: for more .*|full text available at:|(?:additional|registrant) information (?:may|can) be (?:available|obtained) .*)",
    R"(url of the icann .*|NAMES(?:complaint (?:form|tool)) ?[:-] ADDRESS|list of accredited registrars|if you (?:need|wish to access) .*please (?:check|visit) .*)",
    // Terms.
    R"(NAMES(?:copyright|©|\(c\))(?: ?\(c\)| ©|:)?(?: notice| .*|\d.*)?|(?:.*\d{4}.*, )?all rights reserved|restricted rights|rights (?:to .* )?restricted by copyright)",
    R"(NAMES(?:terms(?: of (?:use|service)| (?:and|&) conditions(?: of use)?)?|disclaimer|legal (?:notice|statement)|notice|intended use of .*):?)",
    R"(.*\b(?:subject to|governed by|find) (?:the |our )?(?:following |certain additional )?(?:terms|policies|domain name registration rules).*)",
    R"((?:terms of use: )?(?:by (?:submitting|using|querying) .*you (?:agree|accept)|you (?:agree|may (?:not|never|only)) |furthermore, you may never |you are not authorized to .* high.volume).*)",
    R"(.*\b(?:information|data|database|service) .*\b(?:is|are) provided (?:by|for|as|to|free|so)\b.*|the service is provided so .*|.* never discloses .*|.*\breserves? the right\b.*)",
    R"(access may be .* at any time.*|note: failure to locate a record .* not indicative .*|access to the (?:\S+ ){1,3}services? is rate.limited|please note that the query limit is \d+ .*)",
    R"(\(?[a-z]\) \w+ing,? .*|.* has been (?:redacted|prepared) .*|.* (?:must|may) not be used for .*|.*\b(?:no|not) guarantee .*accuracy|.* be held liable .*|we may .* these terms .*|this information and .* are:)",
    R"((?:terms of (?:use|service)|disclaimer): .*|(?:notice: )?the expiration date .*|registration data)",
    // Rules and gaps.
    R"([^\pL\pN]*|or|and|rl net .* rl ip .*|(?:korean|english)(?:\(\S+\))?)",
};

/// Abbreviations for `forms`.
constexpr phrase form_phrases[] = {
    {"NAMES", R"((?:(?:\S+ ){0,4}))"},
    {"ADDRESS", R"((?:<?(?:https?://|www\.|whois\.|[\w.-]+@\w)\S+))"},
    {"TIME", R"((?:TICK*(?:\d\d:\d\d|\d{4}-\d\d-\d\d)TICK*))"},
    {"TICK",
     R"((?:mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|utc|gmt|ms[kd]|[a-z]{1,2}[sder]t|[tz\d ,:./()+-]))"},
};

/// A report on this name, this client or this moment. It is no boilerplate, whatever is around it.
constexpr std::string_view report =
    R"(^(?:\w+: )?(?:(?:this|that|the requested|the queried) (?:domain|name|string|label|tld|zone)|the (?:domain name|domain|name)|(?:domain )?@) (?:name |@ )?(?:is|was|has|had|can|will|needs|requires|belongs)\b)"
    R"(|\b(?:of|for) this (?:domain|name|tld|zone)\b|\bthis (?:block|ban|refusal|restriction|error)\b|\b(?:answer|repl|respond)\w* with\b|^(?:warning|alert|error)\b)"
    R"(|^(?:\w+: )?(?:you have|your (?:\w+ ){1,2}(?:is|are|was|were|has|have) (?:\w+ )?(?:not|\w+[^g]ed)\b)|\bfrom your\b)"
    R"(|\b(?:right now|at (?:the|this) (?:moment|time)|for now|today|until further|currently (?:not|un\w+|\w+ing|down|off)|(?:is|are) being|no longer)\b)"
    R"(|\b(?:does not|doesn't|do not|cannot) (?:serve|cover|handle|hold|manage|answer)\b)";

/// Words that a form's open parts may not hold, unless the sentence is a term of use.
constexpr std::string_view doubt =
    R"(\b(?:not|no|unknown|never|down|closed|paused|stopped|disabled|moved|retired|deprecated|obsolete|stale|partial|test|testing|sandbox|restart\w*|reload\w*|starting|loading|withheld|held|cap|capped|unblock\w*|captcha|log ?in|why|because|due to|instead)\b)"
    R"(|^(?:\S+ ){0,3}(?:by|from|with|in|on|at|\w+ed) (?:\S+ ){0,2}(?:registry|whois|rdap)(?: \w+)?$)";

constexpr std::string_view legal_wording =
    R"((?i)\b(?:terms|conditions|agree\w*|purposes?|copyright|rights?|liab\w+|warrant\w+|guarantee\w*|accura\w+|consent|permission|lawful|laws?|legal|licen[cs]e|advertising|marketing|unsolicited|solicitations?|repackag\w+|reproduc\w+|prosecut\w+|statutory|privacy|personal data|data protection|misuse|disclaimer|not indicative|not exceeding)"
    R"(|(?:is|are) provided|is intended|has collected|has been (?:redacted|prepared)|never discloses|the registrar (?:of record|is)|sponsorship|expiration date|you (?:may|must|shall)|(?:may|must|shall) (?:not|only)|any use|use of|high.volume|automated|such as|in compliance)\b|^if .* (?:may|will)\b|©|^\(?[a-z\d]\) )"
    R"(|nutzung|urheber|utilisation|\bdroits?\b|derechos|\b(?:fines|fins|uso)\b|t[eé]rminos|termos|diritti|folosirea|использован|版权|条款|利用|이용)";

constexpr std::string_view standing_title =
    R"((?i)\b(?:terms|tos|disclaimer|copyright|legal|policy|privacy|status codes|inaccuracy|about|help|source|conditions)\b)";

/// Takes the first sentence off `text`.
std::string_view take_sentence(std::string_view& text) {
  static const RE2 abbreviation{R"(\b(?:inc|ltd|corp|ver|st|\pL)$|[ .:]$)"};
  auto end = text.find(". ");
  while (end != std::string_view::npos &&
         RE2::PartialMatch(re2_text(text.substr(0, end)), abbreviation)) {
    end = text.find(". ", end + 1);
  }
  const auto sentence = text.substr(0, end);
  text.remove_prefix(std::min(sentence.size() + 2, text.size()));
  return sentence.substr(0, sentence.find_last_not_of(".! ") + 1);
}

} // namespace

bool has_legal_wording(std::string_view statement) {
  static const RE2 pattern{re2_text(legal_wording)};
  return RE2::PartialMatch(re2_text(statement), pattern);
}

bool is_boilerplate(std::string_view statement, bool in_notice) {
  static const RE2 is_form{any_of(forms, form_phrases)};
  static const RE2 is_report{re2_text(report)};
  static const RE2 has_doubt{re2_text(doubt)};
  while (!statement.empty()) {
    const auto sentence = take_sentence(statement);
    const auto text = re2_text(sentence);
    if (RE2::PartialMatch(text, is_report)) {
      return false;
    }
    if (!in_notice && (!RE2::FullMatch(text, is_form) ||
                       (RE2::PartialMatch(text, has_doubt) && !has_legal_wording(sentence)))) {
      return false;
    }
  }
  return true;
}

bool heads_standing_notice(std::string_view title) {
  static const RE2 pattern{re2_text(standing_title)};
  return RE2::PartialMatch(re2_text(title), pattern);
}

} // namespace troupe::app::whois
