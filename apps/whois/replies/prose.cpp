#include "whois/replies/prose.hpp"

#include "common/text.hpp"
#include "whois/replies/boilerplate.hpp"
#include "whois/replies/pattern_set.hpp"
#include "whois/unicode.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <span>

namespace troupe::app::whois {

namespace {

constexpr std::size_t longest_value = 200;
constexpr std::size_t shortest_notice = 140;
constexpr std::size_t narrowest_wrap = 50;

bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}

bool is_letter(char c) {
  return is_lower(c) || (c >= 'A' && c <= 'Z');
}

bool is_label_character(char c) {
  return is_letter(c) || (c >= '0' && c <= '9') || c == '-';
}

/// `line` without the marks that make it a comment or frame it.
std::string_view unframed(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t%#*>=-;"), line.size()));
  return line.substr(0, line.find_last_not_of(" \t%#*<=") + 1);
}

/// Whether `line` goes on with a sentence that was wrapped after `previous`.
bool continues(std::string_view previous, std::string_view line) {
  if (line.empty() || std::ranges::count(previous, ' ') < 5 ||
      !(is_letter(previous.back()) || previous.back() == ',')) {
    return false;
  }
  const auto last_word = previous.substr(previous.rfind(' ') + 1);
  const bool is_open = last_word.ends_with(',') || last_word == "and" || last_word == "the";
  return is_open || is_lower(line.front()) || std::ranges::none_of(previous, is_lower);
}

/// Whether the line after `line` is likely to be of the same passage, however it starts.
bool runs_on(std::string_view line) {
  const bool is_long = line.size() >= narrowest_wrap;
  return line.ends_with(',') || line.ends_with(';') ||
         (line.ends_with(':') && std::ranges::count(line, ' ') > 2) ||
         (is_long && !line.ends_with('.') && !line.ends_with('!'));
}

/// Whether `line` opens a notice, so that the line above is no part of it.
bool opens_notice(std::string_view line) {
  static const RE2 opening{
      R"(^(?:(?i:terms of use|notice|disclaimer):|Copyright \W|(?:The|This|By|You) ))"};
  return RE2::PartialMatch(re2_text(line), opening);
}

struct statement {
  std::string text;
  bool starts_passage = true;
  bool in_notice = false;
};

/// A notice is a passage in legal wording, in a long paragraph. A line that merely stands next to
/// one is not part of it.
void mark_notices(std::span<statement> paragraph) {
  std::size_t size = 0;
  for (const auto& each : paragraph) {
    size += each.text.size();
  }
  for (auto first = paragraph.begin(); size >= shortest_notice && first != paragraph.end();) {
    const auto last = std::ranges::find_if(first + 1, paragraph.end(), &statement::starts_passage);
    const bool is_notice = std::ranges::any_of(first, last, has_legal_wording, &statement::text);
    for (; first != last; ++first) {
      first->in_notice = is_notice;
    }
  }
}

/// The lines of `text`, with wrapped sentences made whole.
std::vector<statement> statements_of(std::string_view text) {
  std::vector<statement> statements;
  std::string_view previous;
  std::size_t paragraph = 0;
  for (auto line : lines_of(text)) {
    line = unframed(line);
    if (line.empty()) {
      mark_notices(std::span{statements}.subspan(paragraph));
      paragraph = statements.size();
    } else if (continues(previous, line)) {
      statements.back().text.append(" ").append(line);
    } else {
      const bool goes_on = is_lower(line.front()) || (runs_on(previous) && !opens_notice(line));
      statements.push_back({std::string{line}, !goes_on});
    }
    previous = line;
  }
  mark_notices(std::span{statements}.subspan(paragraph));
  return statements;
}

void replace_name(std::string& text, std::string_view name) {
  for (auto at = text.find(name); at != std::string::npos; at = text.find(name, at + 1)) {
    const auto end = at + name.size();
    if ((at == 0 || !is_label_character(text[at - 1])) && !is_label_character(text[end])) {
      text.erase(at + 1, name.size() - 1)[at] = the_name;
    }
  }
}

/// `said` in the form that the rules are written for.
std::string for_rules(std::string_view said, const std::vector<std::string>& names) {
  std::string text;
  for (const char c : ascii_lower(said)) {
    const bool in_word = c == '\'' && !text.empty() && text.back() == 'n';
    const bool gap = !in_word && std::string_view{" \t\"'`[]"}.contains(c);
    if (!gap) {
      text += c;
    } else if (!text.empty() && text.back() != ' ') {
      text += ' ';
    }
  }
  for (const auto& name : names) {
    replace_name(text, name);
  }
  // A name that ends in "n" has kept its closing quote.
  replace_name(text, "@'");
  return std::string{trimmed(text)};
}

/// Whether the text stops in the middle of `said`, for all that we can tell. `plain` is its form
/// for the rules.
bool may_be_cut_off(std::string_view text, std::string_view said, std::string_view plain) {
  static const RE2 whole{R"((?:[.!@]|\S+ \S+ (?:found|exist|registered)|for registration)$)"};
  return text.substr(0, text.find_last_not_of(" \t") + 1).ends_with(said) &&
         (!RE2::PartialMatch(re2_text(plain), whole) || std::ranges::count(said, '"') % 2 != 0);
}

} // namespace

std::string reply_text(std::string_view bytes) {
  return is_utf8(bytes) ? std::string{without_byte_order_mark(bytes)}
                        : decode(bytes, "ISO-8859-1").value().text;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const auto is_break = [](char c) { return c == '\r' || c == '\n'; };
    const auto length =
        static_cast<std::size_t>(std::ranges::find_if(text, is_break) - text.begin());
    lines.push_back(text.substr(0, length));
    text.remove_prefix(length);
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  }
  return lines;
}

std::string tidy(std::string_view text) {
  static const RE2 gaps{R"((?:\x1b\[[0-9;]*[A-Za-z]|[\pZ\p{Cc}\p{Cf}])+)"};
  auto length = std::min(text.size(), longest_value);
  while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) {
    --length;
  }
  std::string line{text.substr(0, length)};
  RE2::GlobalReplace(&line, gaps, " ");
  return std::string{trimmed(line)};
}

bool is_same_domain(std::string_view text, std::string_view domain) {
  if (text.ends_with('.')) {
    text.remove_suffix(1);
  }
  return is_ascii(text) ? ascii_lower(text) == domain : to_ascii(text) == domain;
}

reading read_prose(std::string_view text, std::string_view domain, setting where) {
  std::vector<std::string> names{std::string{domain}};
  if (domain.contains("xn--")) {
    names.push_back(to_unicode(domain));
  }
  // Some registries of a single TLD leave it out.
  const auto without_tld = "no match for " + std::string{domain.substr(0, domain.rfind('.'))};
  reading strongest;
  for (const auto& [said, starts_passage, in_notice] : statements_of(text)) {
    const auto plain = for_rules(said, names);
    const auto here = in_notice && where != setting::cause ? setting::notice : where;
    auto says = plain == without_tld ? sign::no_record : sign_of(plain, here);
    if (says == sign::no_record && may_be_cut_off(text, said, plain)) {
      says = sign::trouble;
    }
    if (says > strongest.says) {
      strongest = {says, tidy(said)};
    }
  }
  return strongest;
}

answer answer_from(const reading& read) {
  switch (read.says) {
  case sign::no_record:
    return answered(verdict::available);
  case sign::reserved:
    return answered(verdict::reserved, read.statement);
  case sign::invalid:
    return answered(verdict::invalid, read.statement);
  case sign::throttled:
    return failed(outcome::throttled, "throttled: " + read.statement);
  case sign::stray:
  case sign::trouble:
    return failed(outcome::strange, "unrecognised reply: " + read.statement);
  case sign::none:
    break;
  }
  return failed(outcome::strange, "unrecognised reply");
}

} // namespace troupe::app::whois
