#include "whois/replies/whois_reply.hpp"

#include "common/text.hpp"
#include "whois/replies/dates.hpp"
#include "whois/replies/fields.hpp"
#include "whois/replies/prose.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

namespace troupe::app::whois {

namespace {

constexpr std::size_t longest_key = 60;

/// The fields of a reply that matter to us. Of two with one meaning, the first counts.
struct record {
  finding details{.status = verdict::registered};
  std::string organization;
  std::string referral;
  std::string domain;
  std::string reserved_status;
  /// Has a field that only a registered name has.
  bool in_use = false;

  void add(field kind, std::string_view value);
};

void keep_first(std::string& kept, std::string_view value) {
  if (kept.empty() && !is_withheld(value)) {
    kept = tidy(value);
  }
}

void record::add(field kind, std::string_view value) {
  switch (kind) {
  case field::domain:
    keep_first(domain, value.substr(0, value.find_first_of(" \t")));
    break;
  case field::status:
    if (const auto status = ascii_lower(value); is_reserved_status(status)) {
      keep_first(reserved_status, value);
    } else {
      in_use = in_use || (!domain.empty() && is_taken_status(status));
    }
    break;
  case field::created:
    in_use = in_use || !iso_date(value).empty();
    break;
  case field::expires:
    keep_first(details.expires, details.expires.empty() ? iso_date(value) : "");
    in_use = in_use || !details.expires.empty();
    break;
  case field::name_server:
    in_use = in_use || value.contains('.');
    break;
  case field::registrar:
    keep_first(details.registrar, value);
    in_use = in_use || !details.registrar.empty();
    break;
  case field::organization:
    keep_first(organization, value);
    in_use = in_use || !domain.empty();
    break;
  case field::registrant:
    keep_first(details.registrant, value);
    in_use = in_use || !domain.empty();
    break;
  case field::handle:
    in_use = in_use || !domain.empty();
    break;
  case field::referral:
    keep_first(referral, value);
    break;
  case field::other:
    break;
  }
}

/// "Registry_Expiry-Date...." becomes "registry expiry date".
std::string plain_key(std::string_view key) {
  std::string plain;
  for (const char c : ascii_lower(key)) {
    if (!std::string_view{" \t._-*[]"}.contains(c)) {
      plain += c;
    } else if (!plain.empty() && plain.back() != ' ') {
      plain += ' ';
    }
  }
  return std::string{trimmed(plain)};
}

struct line_parts {
  std::string key;
  std::string_view value;
};

/// Splits "key: value", "key   value", "a. [key] value" and "Record expires on DATE". Other lines
/// are all value.
line_parts parts_of(std::string_view line) {
  static const RE2 without_colon{
      R"((?i)(?:[a-z]\.? )?\[[^\]]+\]|(?:record )?(?:expires|created|registered) on\b[ .:]*)"};
  if (re2::StringPiece rest{line.data(), line.size()}; RE2::Consume(&rest, without_colon)) {
    auto key = line.substr(0, line.size() - rest.size());
    const auto value = trimmed(line.substr(key.size()));
    key = key.substr(0, key.find(':'));
    return {plain_key(key.substr(key.find('[') + 1)), value};
  }
  const auto colon = line.find(':');
  if (colon > longest_key || line.substr(colon).starts_with("://")) {
    const auto gap = std::min(line.find("   "), line.find('\t'));
    auto key = gap < longest_key && line[gap - 1] != '.' ? plain_key(line.substr(0, gap)) : "";
    return field_named(key) == field::other ? line_parts{{}, line}
                                            : line_parts{std::move(key), trimmed(line.substr(gap))};
  }
  auto value = line.substr(colon + 1);
  value.remove_prefix(std::min(value.find_first_not_of(" \t."), value.size()));
  return {plain_key(line.substr(0, colon)), value};
}

record record_in(std::string_view text) {
  record found;
  // A key with no value heads the lines below it, up to a blank one.
  std::string heading;
  bool first_below = false;
  for (auto line : lines_of(text)) {
    const bool indented = line.starts_with(' ') || line.starts_with('\t');
    line = trimmed(line);
    if (line.empty() || line.starts_with('%') || line.starts_with('#')) {
      heading.resize(first_below && line.empty() ? heading.size() : 0);
      continue;
    }
    auto [key, value] = parts_of(line);
    if (key.empty() && line.size() < longest_key && field_named(plain_key(line)) != field::other) {
      key = plain_key(std::exchange(value, {}));
    }
    if (value.empty()) {
      heading = std::move(key);
      first_below = true;
      continue;
    }
    if (!key.empty()) {
      const auto below = heading.empty() ? field::other : field_named(heading + " " + key);
      found.add(below != field::other ? below : field_named(key), value);
    } else if (first_below && (indented || !line.contains(' '))) {
      found.add(field_named(heading), value);
    }
    first_below = false;
  }
  return found;
}

} // namespace

answer read_whois_reply(std::string_view bytes, std::string_view domain) {
  const auto text = reply_text(bytes);
  if (trimmed(text).empty()) {
    return failed(outcome::strange, "empty reply");
  }
  auto found = record_in(text);
  if (!found.reserved_status.empty()) {
    return answered(verdict::reserved, "status: " + found.reserved_status);
  }
  if (found.in_use) {
    if (!found.organization.empty()) {
      found.details.registrant = found.organization;
    }
    return {.ended = outcome::answered, .found = found.details, .referral = found.referral};
  }
  const auto read = read_prose(text, domain);
  if (read.says == sign::no_record && found.domain.contains('.') &&
      !is_same_domain(found.domain, domain)) {
    return failed(outcome::strange, "the reply is about " + found.domain);
  }
  return answer_from(read);
}

answer read_root_reply(std::string_view bytes, std::string_view tld) {
  const auto text = reply_text(bytes);
  const auto found = record_in(text);
  // The source is the last field, so a reply that has it was not cut off before the server.
  if (is_same_domain(found.domain, tld) &&
      (!found.referral.empty() || text.contains("\nsource:"))) {
    auto result = answered(verdict::registered);
    result.referral = found.referral;
    return result;
  }
  if (text.contains("returned 0 objects")) {
    return answered(verdict::invalid, "there is no TLD ." + std::string{tld});
  }
  const auto read = read_prose(text, tld);
  return answer_from(read.says == sign::throttled ? read : reading{});
}

} // namespace troupe::app::whois
