#pragma once

#include <chrono>
#include <deque>
#include <limits>

namespace troupe::app::whois {

using seconds = std::chrono::duration<double>;
using instant = std::chrono::time_point<std::chrono::steady_clock, seconds>;

/// Queries a second.
struct rate_range {
  double first = 10;
  /// May be infinite.
  double most = 150;
};

/// When one host may be asked next. The rate grows quickly until the host refuses a query, falls
/// to just under what the host had been answering, and stays there for a while before it tries for
/// more. A host that goes on refusing gets single queries, further and further apart.
class pace {
public:
  pace(rate_range range, std::int64_t workers)
      : most_{range.most}, rate_{range.first}, workers_{workers} {}

  [[nodiscard]] instant due() const;
  [[nodiscard]] double rate() const { return rate_; }

  void sent(instant now);
  void answered(instant sent_at, instant now);
  /// A run of these counts as a refusal.
  void strange(instant sent_at, instant now);
  /// `again` if this very query has failed before.
  void refused(instant sent_at, instant now, seconds retry_after = {}, bool again = false);

  /// Refusals since the last answer. Those of queries that were under way together count as one.
  [[nodiscard]] int strikes() const { return strikes_; }
  [[nodiscard]] instant first_strike() const { return first_strike_; }
  [[nodiscard]] bool is_refusing() const { return strikes_ >= 2; }
  [[nodiscard]] bool has_answered() const { return first_answered_ != never; }

private:
  static constexpr instant never{seconds{-std::numeric_limits<double>::infinity()}};

  void slow_down(instant sent_at, instant now, double floor);
  [[nodiscard]] double rate_answered(instant until) const;

  double most_;
  double rate_;
  std::int64_t workers_;
  /// The shortest time that an answer has taken.
  seconds quickest_{};

  /// What the host was last seen to allow, or 0 while we have no idea.
  double limit_ = 0;
  /// How long to stay under `limit_`, and how much sending has been done since it was set.
  seconds plateau_{};
  seconds on_plateau_{};
  instant slowed_at_ = never;
  int refusals_since_slowed_ = 0;

  instant last_sent_ = never;
  instant away_until_ = never;
  instant first_answered_ = never;
  /// When the latest queries that got an answer were sent.
  std::deque<instant> answered_;

  int strange_run_ = 0;
  int strikes_ = 0;
  instant first_strike_ = never;
  instant last_strike_ = never;
};

} // namespace troupe::app::whois
