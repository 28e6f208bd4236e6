#include "whois/replies/rdap_reply.hpp"

#include "common/text.hpp"
#include "whois/replies/boilerplate.hpp"
#include "whois/replies/dates.hpp"
#include "whois/replies/fields.hpp"
#include "whois/replies/prose.hpp"

#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include <algorithm>
#include <span>

namespace troupe::app::whois {

namespace {

using nlohmann::json;

// These three take a value of any type, so that a reply of the wrong shape only lacks things.

const json& member(const json& object, const char* key) {
  static const json missing;
  const auto found = object.find(key);
  return found == object.end() ? missing : *found;
}

/// The elements of an array, or a lone value as a list of one.
std::span<const json> items(const json& value) {
  return value.is_array() ? std::span{value.get_ref<const json::array_t&>()}
                          : std::span{&value, value.is_null() ? 0U : 1U};
}

std::string_view text_of(const json& value) {
  return value.is_string() ? value.get_ref<const std::string&>() : std::string_view{};
}

json parsed(std::string_view text) {
  return json::parse(text, nullptr, /*allow_exceptions=*/false);
}

/// The organisation on an entity's jCard, or else its name.
std::string name_on_card(const json& entity) {
  const auto card = items(member(entity, "vcardArray"));
  for (const std::string_view wanted : {"org", "fn"}) {
    for (const auto& each : card.size() < 2 ? std::span<const json>{} : items(card[1])) {
      const auto property = items(each);
      if (property.size() < 4 || text_of(property[0]) != wanted || items(property[3]).empty()) {
        continue;
      }
      if (auto name = tidy(text_of(items(property[3]).front())); !is_withheld(name)) {
        return name;
      }
    }
  }
  return {};
}

std::string name_in_role(const json& domain, std::string_view wanted) {
  for (const auto& entity : items(member(domain, "entities"))) {
    for (const auto& each : items(member(entity, "roles"))) {
      if (auto name = text_of(each) == wanted ? name_on_card(entity) : ""; !name.empty()) {
        return name;
      }
    }
  }
  return {};
}

/// The base URL of the registrar's RDAP server, if the record links to it.
std::string registrar_server(const json& domain) {
  for (const auto& link : items(member(domain, "links"))) {
    const auto url = text_of(member(link, "href"));
    const auto path = url.rfind("/domain/");
    if (text_of(member(link, "rel")) == "related" && path != std::string_view::npos) {
      return tidy(url.substr(0, path + 1));
    }
  }
  return {};
}

answer read_record(const json& record) {
  for (const auto& status : items(member(record, "status"))) {
    if (is_reserved_status(ascii_lower(text_of(status)))) {
      return answered(verdict::reserved, "status: " + tidy(text_of(status)));
    }
  }
  auto result = answered(verdict::registered);
  result.found.registrant = name_in_role(record, "registrant");
  result.found.registrar = name_in_role(record, "registrar");
  for (const auto& event : items(member(record, "events"))) {
    if (text_of(member(event, "eventAction")) == "expiration") {
      result.found.expires = iso_date(text_of(member(event, "eventDate")));
    }
  }
  result.referral = registrar_server(record);
  return result;
}

/// Appends the title and description of an error, a notice or a remark, each as a paragraph.
void append_prose(std::string& to, const json& object) {
  for (const auto* key : {"title", "description", "message"}) {
    for (const auto& line : items(member(object, key))) {
      to.append(text_of(line)).append("\n\n");
    }
  }
}

/// Whether `url` is that of a look-up of `domain`, and not of a page that only mentions it.
bool is_lookup_of(std::string_view url, std::string_view domain) {
  const auto path = ascii_lower(url.substr(0, url.find_first_of("?#")));
  const auto lookup = "/domain/" + std::string{domain};
  return path.ends_with(lookup) || path.ends_with(lookup + "/");
}

/// All that an error says in its own members, whatever their names, less the status that we know.
std::string cause_in(const json& error) {
  static const RE2 frame{
      "(?i)errorCode|rdapConformance|objectClassName|notices|remarks|links|lang|port43|"
      "timestamp|path|instance|(?:request|trace|correlation)_?id"};
  static const RE2 status{R"((?im)^(?:http |error )*404(?:$|[ :-]+)|^error$)"};
  std::string cause;
  for (const auto& [key, value] : error.items()) {
    for (const auto& each : RE2::FullMatch(key, frame) ? std::span<const json>{} : items(value)) {
      if (each.is_string()) {
        cause.append(text_of(each)).append("\n\n");
      } else if (each != 404 && !each.empty()) {
        cause.append("it has \"").append(key).append("\"\n\n");
      }
    }
  }
  RE2::GlobalReplace(&cause, status, "");
  return cause;
}

/// A 404 means "no record" only if it is RDAP's own, and all that it says is recognised.
answer read_not_found(const http_reply& reply, const json& body, std::string_view domain) {
  const auto wrong_endpoint = [] {
    return failed(outcome::strange, "HTTP 404 from something that is not an RDAP service");
  };
  if (ascii_lower(reply.content_type).contains("html") || !is_lookup_of(reply.url, domain)) {
    return wrong_endpoint();
  }
  if (trimmed(reply.body).empty()) {
    return answered(verdict::available);
  }
  const auto& code = member(body, "errorCode");
  if (code.is_null() ? !body.contains("rdapConformance") : code != 404 && text_of(code) != "404") {
    return wrong_endpoint();
  }
  auto strongest = read_prose(cause_in(body), domain, setting::cause);
  for (const auto* key : {"notices", "remarks"}) {
    for (const auto& notice : items(member(body, key))) {
      std::string prose{text_of(notice)};
      append_prose(prose, notice);
      auto read = read_prose(prose, domain);
      const bool is_standing = heads_standing_notice(text_of(member(notice, "title")));
      if (read.says > strongest.says && (read.says != sign::stray || !is_standing)) {
        strongest = std::move(read);
      }
    }
  }
  return strongest.says <= sign::no_record ? answered(verdict::available) : answer_from(strongest);
}

} // namespace

answer read_rdap_reply(const http_reply& reply, std::string_view domain) {
  const auto status = "HTTP " + std::to_string(reply.status);
  if (reply.status == 429 || reply.status == 403 || reply.status == 503 ||
      (reply.status != 200 && reply.retry_after > 0)) {
    auto result = failed(outcome::throttled, "throttled: " + status);
    result.retry_after = reply.retry_after;
    return result;
  }
  const auto body = parsed(reply_text(reply.body));
  const bool is_record =
      text_of(member(body, "objectClassName")) == "domain" || member(body, "ldhName").is_string();
  if (is_record && !body.contains("errorCode")) {
    return reply.status == 200 ? read_record(body)
                               : failed(outcome::strange, status + " with a record");
  }
  if (reply.status == 404) {
    return read_not_found(reply, body, domain);
  }
  std::string prose;
  append_prose(prose, body);
  const auto read = read_prose(prose, domain);
  if (read.says > sign::trouble && reply.status < 500) {
    return answer_from(read);
  }
  return failed(outcome::strange, reply.status == 200 ? status + " without a record" : status);
}

bootstrap read_bootstrap(std::string_view text) {
  bootstrap servers;
  const auto file = parsed(text);
  for (const auto& each : items(member(file, "services"))) {
    const auto service = items(each);
    if (service.size() < 2) {
      continue;
    }
    for (const auto* scheme : {"https://", "http://"}) {
      for (const auto& url : items(service[1])) {
        for (const auto& suffix : items(service[0])) {
          if (text_of(url).starts_with(scheme)) {
            servers.try_emplace(ascii_lower(text_of(suffix)), text_of(url));
          }
        }
      }
    }
  }
  return servers;
}

} // namespace troupe::app::whois
