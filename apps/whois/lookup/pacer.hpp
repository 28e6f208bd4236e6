#pragma once

#include "whois/lookup/pace.hpp"
#include "whois/query.hpp"

#include <functional>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

namespace troupe::app::whois {

/// Tells the user something.
using notifier = std::function<void(const std::string&)>;

struct pacing {
  /// Queries under way at once.
  std::int64_t workers = 60;
  /// Queries a second for each host, or 0 for no cap. Without it, each host's pace is found.
  std::optional<double> rate{};
};

/// A query that will not be tried again, and how its last try ended.
struct concluded {
  query asked;
  answer last;
};

/// Holds each query until its host may be asked and a worker is free, and takes it back for another
/// try if need be. It has no thread and reads no clock.
class pacer {
public:
  pacer(pacing settings, notifier note) : settings_{settings}, note_{std::move(note)} {}

  /// No two queries that the pacer holds at once may have the same id. Ids from 2^63 up are the
  /// pacer's own.
  void add(query asked);

  /// A query to send now.
  [[nodiscard]] std::optional<query> release(instant now);

  /// When `release` will have one, unless that depends on an answer.
  [[nodiscard]] std::optional<instant> next_release() const;

  /// Takes the answer to a released query.
  void take(answer result, instant now);

  /// Each added query comes out here, once.
  [[nodiscard]] std::vector<concluded> take_concluded() { return std::exchange(concluded_, {}); }

private:
  struct ticket {
    query asked;
    int tries = 0;
    /// Leaves out the tries that failed while the host refused everything.
    int own_failures = 0;
    instant sent_at{};
  };

  struct host {
    std::string name;
    pace speed;
    std::deque<ticket> untried{};
    /// By the time from which they may go.
    std::multimap<instant, ticket> retries{};
    std::uint64_t released = 0;
    std::uint64_t drawn = 0;
    std::int64_t under_way = 0;
    bool slowed = false;
    bool has_failed = false;
    /// The latest query that got an answer. Asked again, it tells odd names from a failing host.
    std::optional<query> control{};
    bool wants_control = false;
    /// Set once the host is given up. All its queries end with this.
    std::optional<answer> last_word{};

    [[nodiscard]] std::optional<instant> due() const;
    [[nodiscard]] ticket take_next(instant now);
    [[nodiscard]] bool is_hopeless(const answer& failure, instant now) const;
  };

  host* host_of(const server& to);
  void count_failure(host& from, const ticket& tried, const answer& failure, instant now);
  void give_up(host& on, const answer& failure);

  pacing settings_;
  notifier note_;
  /// By HOST:PORT.
  std::map<std::string, host> hosts_;
  /// By `server::address`.
  std::map<std::pair<protocol, std::string>, host*> addresses_;
  std::unordered_map<std::uint64_t, std::pair<host*, ticket>> under_way_;
  std::vector<concluded> concluded_;
  std::uint64_t controls_sent_ = 0;
};

} // namespace troupe::app::whois
