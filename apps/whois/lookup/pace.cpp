#include "whois/lookup/pace.hpp"

#include <algorithm>
#include <cmath>

namespace troupe::app::whois {

namespace {

/// While no limit is known, each answer adds this many queries a second.
constexpr double climb = 2;
/// Only a host that refuses the same query twice is asked more slowly than `low_rate`.
constexpr double low_rate = 1;
constexpr double least_rate = 0.1;
/// The share of a host's limit that we settle at.
constexpr double margin = 0.95;
constexpr seconds first_plateau{2};
constexpr seconds longest_plateau{64};
/// At low rates a plateau lasts for a number of answers, rather than for a time.
constexpr seconds longest_step{0.2};

/// How far back we look for what a host has been answering.
constexpr seconds window{1};
/// Further, if that is too short for this many queries.
constexpr std::size_t least_sample = 4;
constexpr seconds first_pause{0.25};
constexpr seconds longest_pause{4};
constexpr int strange_run_length = 5;

/// A query that leaves this late does not put off the ones after it.
constexpr seconds slack{0.005};

} // namespace

instant pace::due() const {
  // Workers that start together come back together, and then queue for the CPU round after round.
  // So their queries are spread over nearly the time of one answer, whatever the rate.
  const auto spread = 0.93 * quickest_ / workers_;
  const auto by_rate = std::max(last_sent_ + std::max(seconds{1 / rate_}, spread), away_until_);
  if (!is_refusing()) {
    return by_rate;
  }
  const auto pause = std::min(first_pause * std::exp2(strikes_ - 2), longest_pause);
  return std::max(by_rate, std::max(last_sent_, last_strike_) + pause);
}

void pace::sent(instant now) {
  last_sent_ = now - due() < slack ? due() : now;
}

void pace::answered(instant sent_at, instant now) {
  quickest_ = has_answered() ? std::min(quickest_, now - sent_at) : now - sent_at;
  if (!has_answered()) {
    first_answered_ = sent_at;
  }
  answered_.push_back(sent_at);
  while (answered_.size() > 2 * least_sample && answered_.front() < sent_at - 2 * window) {
    answered_.pop_front();
  }
  strange_run_ = 0;
  if (sent_at < last_strike_) {
    return;
  }
  strikes_ = 0;
  if (limit_ == 0) {
    rate_ = std::min(most_, rate_ + climb);
  } else {
    on_plateau_ += std::min(seconds{1 / rate_}, longest_step);
    const auto probe = (1 - margin) * std::pow(on_plateau_ / plateau_, 5);
    rate_ = std::min(most_, limit_ * (margin + probe));
  }
}

void pace::strange(instant sent_at, instant now) {
  if (++strange_run_ >= strange_run_length || is_refusing()) {
    refused(sent_at, now);
  }
}

void pace::refused(instant sent_at, instant now, seconds retry_after, bool again) {
  away_until_ = std::max(away_until_, now + retry_after);
  if (sent_at < last_strike_) {
    return;
  }
  last_strike_ = now;
  if (++strikes_ == 1) {
    first_strike_ = now;
    // A host that counts queries by the second goes on refusing some, however slow we are now.
    if (now - slowed_at_ >= window || ++refusals_since_slowed_ >= 3) {
      slow_down(sent_at, now, again ? least_rate : low_rate);
      // Trying for more must not cost more in waiting than it can gain.
      plateau_ = std::max(plateau_, std::min(12 * retry_after, longest_plateau));
    }
  }
}

void pace::slow_down(instant sent_at, instant now, double floor) {
  slowed_at_ = now;
  refusals_since_slowed_ = 0;
  const double least = std::isinf(rate_) ? rate_range{}.first : std::max(rate_ / 4, floor);
  if (!has_answered()) {
    rate_ = std::min(rate_, least);
    return;
  }
  const double limit =
      std::max(std::min(rate_, rate_answered(sent_at)), std::min(least, rate_ / margin));
  const bool confirmed = std::abs(limit - limit_) < 0.15 * limit && on_plateau_ > 0.9 * plateau_;
  plateau_ = confirmed ? std::min(2 * plateau_, longest_plateau) : first_plateau;
  on_plateau_ = {};
  limit_ = limit;
  rate_ = limit * margin;
}

double pace::rate_answered(instant until) const {
  // The queries just before `until` have had no time to be answered.
  until = std::clamp(answered_.back(), until - window / 10, until);
  const auto span = std::clamp(until - first_answered_, window / 10,
                               std::max(window, seconds{least_sample / rate_}));
  const auto count =
      std::ranges::count_if(answered_, [&](instant at) { return at >= until - span; });
  return static_cast<double>(count) / span.count();
}

} // namespace troupe::app::whois
