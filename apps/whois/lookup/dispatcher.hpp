#pragma once

#include "whois/lookup/router.hpp"

#include <troupe/channel.hpp>

#include <condition_variable>
#include <mutex>

namespace troupe::app::whois {

/// Joins the router and the pacer to the clock and to the workers' channel.
class dispatcher {
public:
  /// `domains` and `servers` must outlive it.
  dispatcher(const std::vector<std::string>& domains, const directory& servers, pacing settings,
             notifier note);

  /// The queries that are due, each with a worker free to send it. Closes when all is settled.
  [[nodiscard]] channel<query>& due() { return due_; }

  /// Releases the queries that only wait for time to pass, until `stop`.
  void keep_time(const std::stop_token& stop);

  /// Takes workers' answers, and returns the domains that were settled since the last call.
  [[nodiscard]] std::vector<settled> take(std::span<answer> answers);

private:
  void step();

  std::mutex mutex_;
  std::condition_variable_any sooner_;
  /// What `keep_time` is waiting for.
  instant alarm_{};
  router router_;
  pacer pacer_;
  router::steps next_;
  std::size_t unsettled_;
  channel<query> due_{unbounded};
};

} // namespace troupe::app::whois
