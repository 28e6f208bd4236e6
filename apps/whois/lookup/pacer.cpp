#include "whois/lookup/pacer.hpp"

#include "whois/net/address.hpp"
#include "whois/registries.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace troupe::app::whois {

namespace {

constexpr int most_strange_tries = 4;
constexpr int most_refused_tries = 6;
constexpr seconds first_delay{0.25};
constexpr seconds longest_delay{4};

/// No host is given up before it has failed this often in a row.
constexpr int least_strikes = 5;
constexpr seconds longest_wait{900};

constexpr std::uint64_t first_control_id = std::uint64_t{1} << 63;

rate_range range_for(const endpoint& where, std::optional<double> asked_for) {
  if (asked_for) {
    const double rate = *asked_for > 0 ? *asked_for : HUGE_VAL;
    return {rate, rate};
  }
  // Queries that leave evenly do not arrive so.
  const auto limit = known_limit(where.host);
  return limit ? rate_range{*limit * 0.95, *limit * 0.95} : rate_range{};
}

} // namespace

std::optional<instant> pacer::host::due() const {
  if (!untried.empty()) {
    return speed.due();
  }
  return retries.empty() ? std::nullopt
                         : std::optional{std::max(speed.due(), retries.begin()->first)};
}

pacer::ticket pacer::host::take_next(instant now) {
  // Retries and untried names take turns, so that neither stall the others. They go in pairs, or a
  // host that refuses every other query would always refuse the same kind.
  const bool retries_turn = released++ % 4 < 2 || untried.empty();
  if (retries_turn && !retries.empty() && retries.begin()->first <= now) {
    return std::move(retries.extract(retries.begin()).mapped());
  }
  // Odd names stand together in a sorted list, where they would look like a failing host. So from
  // the first failure on, names are drawn evenly from the whole queue.
  if (has_failed) {
    const double share = std::fmod(static_cast<double>(++drawn) * std::numbers::phi, 1.0);
    const auto position = static_cast<std::size_t>(share * static_cast<double>(untried.size()));
    std::swap(untried.front(), untried[position]);
  }
  auto next = std::move(untried.front());
  untried.pop_front();
  return next;
}

bool pacer::host::is_hopeless(const answer& failure, instant now) const {
  // The more names wait, the longer a host is worth waiting for. Many quotas are by the minute.
  seconds patience{10};
  if (failure.ended == outcome::unreachable) {
    patience = speed.has_answered() ? patience : seconds{0};
  } else if (!untried.empty()) {
    const seconds by_backlog{static_cast<double>(untried.size()) / 50};
    patience =
        speed.has_answered() ? std::clamp(by_backlog, seconds{70}, longest_wait) : seconds{20};
  }
  return seconds{failure.retry_after} > longest_wait ||
         (speed.strikes() >= least_strikes && now - speed.first_strike() >= patience);
}

pacer::host* pacer::host_of(const server& to) {
  auto& known = addresses_[{to.speaks, to.address}];
  if (known == nullptr) {
    if (const auto where = endpoint_of(to.speaks, to.address)) {
      const auto name = where->name();
      known = &hosts_
                   .try_emplace(
                       name, host{name, pace{range_for(*where, settings_.rate), settings_.workers}})
                   .first->second;
    }
  }
  return known;
}

void pacer::add(query asked) {
  auto* to = host_of(asked.to);
  if (to == nullptr) {
    auto failure = failed(outcome::forbidden, "\"" + asked.to.address + "\" is no server address");
    concluded_.push_back({std::move(asked), std::move(failure)});
  } else if (to->last_word) {
    concluded_.push_back({std::move(asked), *to->last_word});
  } else {
    to->untried.push_back({std::move(asked)});
  }
}

std::optional<query> pacer::release(instant now) {
  if (std::ssize(under_way_) >= settings_.workers) {
    return std::nullopt;
  }
  // The host with the fewest workers goes first, so one that hangs cannot collect them all.
  host* to = nullptr;
  for (auto& [name, each] : hosts_) {
    const auto due = each.due();
    if (due && *due <= now && (to == nullptr || each.under_way < to->under_way)) {
      to = &each;
    }
  }
  if (to == nullptr) {
    return std::nullopt;
  }
  const bool is_control = std::exchange(to->wants_control, false) && to->control;
  auto next = is_control ? ticket{*to->control} : to->take_next(now);
  if (is_control) {
    next.asked.id = first_control_id + controls_sent_++;
  }
  next.sent_at = now;
  to->speed.sent(now);
  ++to->under_way;
  const auto id = next.asked.id;
  return under_way_.try_emplace(id, to, std::move(next)).first->second.second.asked;
}

std::optional<instant> pacer::next_release() const {
  std::optional<instant> first;
  if (std::ssize(under_way_) < settings_.workers) {
    for (const auto& [name, each] : hosts_) {
      if (const auto due = each.due(); due && (!first || *due < *first)) {
        first = due;
      }
    }
  }
  return first;
}

void pacer::take(answer result, instant now) {
  auto [from, tried] = std::move(under_way_.at(result.id));
  under_way_.erase(result.id);
  --from->under_way;
  const bool is_control = result.id >= first_control_id;
  if (result.ended == outcome::answered) {
    from->speed.answered(tried.sent_at, now);
    from->control = tried.asked;
  } else if (result.ended != outcome::forbidden) {
    if (result.ended == outcome::unreachable) {
      result.found.reason = "cannot reach " + from->name + ": " + result.found.reason;
    }
    count_failure(*from, tried, result, now);
    const bool strange = result.ended == outcome::strange;
    from->has_failed = true;
    from->wants_control = strange && !is_control && from->speed.is_refusing();
    tried.own_failures += strange || !from->speed.is_refusing() ? 1 : 0;
    if (!from->last_word && !is_control &&
        tried.own_failures < (strange ? most_strange_tries : most_refused_tries)) {
      const auto delay = std::min(first_delay * std::exp2(tried.tries++), longest_delay);
      from->retries.emplace(now + delay, std::move(tried));
      return;
    }
  }
  if (!is_control) {
    concluded_.push_back({std::move(tried.asked), std::move(result)});
  }
}

void pacer::count_failure(host& from, const ticket& tried, const answer& failure, instant now) {
  if (from.last_word) {
    return;
  }
  const auto due = from.speed.due();
  // While other names get quick answers, one that is refused again may be the cause itself.
  const bool again = tried.tries > 0;
  if (again && failure.ended == outcome::strange && from.speed.has_answered() &&
      from.speed.strikes() == 0 && !from.untried.empty()) {
    // The names not yet tried will show whether it is the host.
    return;
  }
  if (failure.ended == outcome::strange ||
      (again && failure.retry_after == 0 && !from.untried.empty() && from.speed.rate() > 1)) {
    from.speed.strange(tried.sent_at, now);
  } else {
    from.speed.refused(tried.sent_at, now, seconds{failure.retry_after}, again);
  }
  if (from.is_hopeless(failure, now)) {
    give_up(from, failure);
  } else if (from.speed.due() - std::max(due, now) > seconds{5} && failure.retry_after > 5) {
    note_(from.name + " asks us to wait " + std::to_string(std::lround(failure.retry_after)) +
          " s");
  } else if (failure.ended != outcome::unreachable && from.speed.strikes() > 0 &&
             !std::exchange(from.slowed, true)) {
    note_("slowing down for " + from.name + " (" + failure.found.reason + ")");
  }
}

void pacer::give_up(host& on, const answer& failure) {
  on.last_word = failure;
  if (failure.ended != outcome::unreachable) {
    on.last_word->found.reason = "gave up on " + on.name + " (" + failure.found.reason + ")";
  }
  for (auto& [due, each] : std::exchange(on.retries, {})) {
    concluded_.push_back({std::move(each.asked), *on.last_word});
  }
  for (auto& each : std::exchange(on.untried, {})) {
    concluded_.push_back({std::move(each.asked), *on.last_word});
  }
}

} // namespace troupe::app::whois
