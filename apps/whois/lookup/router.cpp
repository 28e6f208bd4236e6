#include "whois/lookup/router.hpp"

#include "whois/registries.hpp"

namespace troupe::app::whois {

namespace {

std::string_view without_first_label(std::string_view name) {
  const auto dot = name.find('.');
  return dot == std::string_view::npos ? std::string_view{} : name.substr(dot + 1);
}

/// By the longest suffix, unless a longer one has a registry of its own.
std::optional<server> rdap_server_for(std::string_view domain, const directory& servers) {
  if (servers.is_pinned()) {
    return servers.pinned_rdap;
  }
  for (auto suffix = without_first_label(domain); !suffix.empty();
       suffix = without_first_label(suffix)) {
    if (const auto found = servers.rdap_servers.find(suffix); found != servers.rdap_servers.end()) {
      return server{protocol::rdap, found->second};
    }
    if (!own_registry_of(suffix).empty()) {
      break;
    }
  }
  return std::nullopt;
}

void fill_in(std::string& detail, const std::string& from) {
  if (detail.empty()) {
    detail = from;
  }
}

} // namespace

void router::start(std::size_t index, steps& next) {
  if (auto rdap = rdap_server_for(domains_[index], servers_)) {
    ask(index, std::move(*rdap), role::registry, next);
  } else {
    try_whois(index, next);
  }
}

void router::advance(const concluded& done, steps& next) {
  const auto& [asked, last] = done;
  if (asked.asked_as == role::root) {
    auto& entry = tlds_.at(asked.name);
    entry.root_said = last;
    for (const auto index : std::exchange(entry.waiting, {})) {
      follow_root(index, last, next);
    }
  } else if (asked.asked_as == role::registrar) {
    add_details(asked.id, last, next);
  } else if (last.ended == outcome::answered) {
    take_verdict(done, next);
  } else if (asked.to.speaks == protocol::rdap &&
             (servers_.pinned_whois || !servers_.is_pinned())) {
    earlier_[asked.id] = last;
    try_whois(asked.id, next);
  } else {
    fail(asked.id, last, next);
  }
}

void router::ask(std::size_t index, server to, role asked_as, steps& next) const {
  next.queries.push_back({index, domains_[index], std::move(to), asked_as});
}

void router::try_whois(std::size_t index, steps& next) {
  const auto& domain = domains_[index];
  if (servers_.pinned_whois) {
    return ask(index, *servers_.pinned_whois, role::registry, next);
  }
  if (const auto own = own_registry_of(without_first_label(domain)); !own.empty()) {
    return ask(index, {protocol::whois, std::string{own}}, role::registry, next);
  }
  const auto [at, is_new] = tlds_.try_emplace(domain.substr(domain.rfind('.') + 1));
  auto& [tld, entry] = *at;
  if (entry.root_said) {
    return follow_root(index, *entry.root_said, next);
  }
  entry.waiting.push_back(index);
  if (is_new) {
    // This domain has no query of its own meanwhile, so its id is free.
    next.queries.push_back({index, tld, {protocol::whois, servers_.root}, role::root});
  }
}

void router::follow_root(std::size_t index, const answer& root_said, steps& next) {
  if (!root_said.referral.empty()) {
    ask(index, {protocol::whois, root_said.referral, chosen_by::reply}, role::registry, next);
  } else if (root_said.found.status == verdict::registered) {
    fail(index, failed(outcome::forbidden, "the TLD has no WHOIS server"), next);
  } else {
    fail(index, root_said, next);
  }
}

void router::take_verdict(const concluded& done, steps& next) {
  const auto& [asked, last] = done;
  earlier_.erase(asked.id);
  if (servers_.asks_registrars && !servers_.is_pinned() &&
      last.found.status == verdict::registered && last.found.registrant.empty() &&
      !last.referral.empty() && last.referral != asked.to.address) {
    earlier_[asked.id] = last;
    ask(asked.id, {asked.to.speaks, last.referral, chosen_by::reply}, role::registrar, next);
  } else {
    next.ends.push_back({asked.id, last.found});
  }
}

void router::add_details(std::size_t index, const answer& registrar_said, steps& next) {
  auto found = std::move(earlier_.extract(index).mapped().found);
  fill_in(found.registrant, registrar_said.found.registrant);
  fill_in(found.registrar, registrar_said.found.registrar);
  fill_in(found.expires, registrar_said.found.expires);
  next.ends.push_back({index, std::move(found)});
}

void router::fail(std::size_t index, answer failure, steps& next) {
  // WHOIS was only a second chance, so it is RDAP's failure that counts.
  if (auto rdap = earlier_.extract(index)) {
    rdap.mapped().found.reason += "; over WHOIS: " + failure.found.reason;
    failure = std::move(rdap.mapped());
  }
  next.ends.push_back({index, std::move(failure.found), failure.ended == outcome::unreachable});
}

} // namespace troupe::app::whois
