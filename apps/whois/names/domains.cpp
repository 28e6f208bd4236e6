#include "whois/names/domains.hpp"

#include "common/text.hpp"
#include "whois/names/pinyin.hpp"
#include "whois/registries.hpp"
#include "whois/unicode.hpp"

#include <libpsl.h>
#include <re2/re2.h>

#include <algorithm>
#include <memory>

namespace troupe::app::whois {

namespace {

/// In bytes. No domain is longer, in any script.
constexpr std::size_t longest_name = 1000;

/// Whether a registry hands out names below `suffix`. Hosting firms' suffixes, such as github.io,
/// do not count: the registry has no record of the names below those.
bool is_registry_suffix(const char* suffix, const bootstrap& known) {
  static const std::unique_ptr<psl_ctx_t, decltype(&psl_free)> list{psl_latest(nullptr), psl_free};
  return known.contains(suffix) ||
         psl_is_public_suffix2(list.get(), suffix, PSL_TYPE_ICANN | PSL_TYPE_NO_STAR_RULE) != 0;
}

bool has_only_host_characters(std::string_view name) {
  return name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-.") == std::string_view::npos;
}

/// `entry` with full-width forms made ordinary, and no spaces beside dots or Chinese characters.
std::string plain_entry(std::string_view entry) {
  static const RE2 full_stop{"。"};
  static const RE2 space_before{R"( +([.\p{Han}]))"};
  static const RE2 space_after{R"(([.\p{Han}]) +)"};
  auto text = normalized(entry);
  RE2::GlobalReplace(&text, full_stop, ".");
  RE2::GlobalReplace(&text, space_before, R"(\1)");
  RE2::GlobalReplace(&text, space_after, R"(\1)");
  return text;
}

/// The host of a URL, with or without its scheme. Anything else stays as it is.
std::string host_in(const std::string& text) {
  static const RE2 url{
      R"((?:(?:[A-Za-z][A-Za-z0-9+.-]*:)?//(?:[^/?#\\]*@)?)?(?:\*?\.)?([^/?#\\:]*?)\.?(?::\d+)?(?:[/?#\\].*)?)"};
  std::string host;
  return RE2::FullMatch(text, url, &host) ? host : text;
}

candidate registrable(const std::string& host, const bootstrap& known) {
  const auto ascii = to_ascii(host);
  if (!ascii) {
    return {host, "a label is empty, too long, starts or ends with a hyphen, or breaks IDNA"};
  }
  // Subdomains may have underscores.
  auto letters = *ascii;
  std::erase(letters, '_');
  if (!has_only_host_characters(letters)) {
    return {host, "a domain has only letters, digits and hyphens"};
  }
  if (is_registry_suffix(ascii->c_str(), known)) {
    return {*ascii, "this is a suffix under which domains are registered"};
  }
  std::size_t label = 0;
  for (auto dot = ascii->find('.'); dot != std::string::npos; dot = ascii->find('.', label)) {
    const auto* suffix = ascii->c_str() + dot + 1;
    if (is_registry_suffix(suffix, known) || !own_registry_of(suffix).empty()) {
      const auto domain = ascii->substr(label);
      return {domain, has_only_host_characters(domain) ? "" : "a domain has no underscores"};
    }
    label = dot + 1;
  }
  return {*ascii, "no registry takes names under ." + ascii->substr(label)};
}

} // namespace

std::string plain_tld(std::string_view typed) {
  const auto text = plain_entry(without_spaces_around(typed));
  const auto tld = to_ascii(text.substr(text.starts_with('.') ? 1 : 0)).value_or("");
  return has_only_host_characters(tld) && !tld.ends_with('.') ? tld : "";
}

std::vector<candidate> domains_for(std::string_view entry, const std::vector<std::string>& tlds,
                                   const bootstrap& known) {
  const auto text = plain_entry(entry);
  const bool is_word = !text.contains('.');
  auto name = is_word ? text : host_in(text);
  if (name.size() > longest_name) {
    return {{"", "too long for a domain"}};
  }
  if (!is_word) {
    return {registrable(name, known)};
  }
  // Chinese characters among kana are Japanese, and stay.
  if (auto pinyin = to_pinyin(name); is_ascii(pinyin)) {
    name = ascii_lower(pinyin);
  }
  std::vector<candidate> domains;
  for (const auto& tld : tlds) {
    auto& made = domains.emplace_back(registrable(name + "." + tld, known));
    if (made.fault.empty() && made.domain.substr(made.domain.find('.') + 1) != tld) {
      made = {name + "." + tld, "no registry takes names under ." + tld};
    }
  }
  return domains;
}

} // namespace troupe::app::whois
