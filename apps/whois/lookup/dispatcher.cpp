#include "whois/lookup/dispatcher.hpp"

namespace troupe::app::whois {

namespace {

using std::chrono::steady_clock;

} // namespace

dispatcher::dispatcher(const std::vector<std::string>& domains, const directory& servers,
                       pacing settings, notifier note)
    : router_{domains, servers}, pacer_{settings, std::move(note)}, unsettled_{domains.size()} {
  for (std::size_t index = 0; index < domains.size(); ++index) {
    router_.start(index, next_);
  }
}

void dispatcher::keep_time(const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  try {
    while (!stop.stop_requested()) {
      step();
      const instant latest = steady_clock::now() + std::chrono::hours{1};
      const auto alarm = std::min(pacer_.next_release().value_or(latest), latest);
      alarm_ = alarm;
      sooner_.wait_until(lock, stop, std::chrono::ceil<steady_clock::duration>(alarm),
                         [&] { return alarm_ < alarm; });
    }
  } catch (...) {
    due_.fail(std::current_exception());
  }
}

std::vector<settled> dispatcher::take(std::span<answer> answers) {
  const std::lock_guard lock{mutex_};
  for (auto& each : answers) {
    pacer_.take(std::move(each), steady_clock::now());
  }
  step();
  if (const auto next = pacer_.next_release(); next && *next < alarm_) {
    alarm_ = *next;
    sooner_.notify_one();
  }
  return std::exchange(next_.ends, {});
}

/// Passes queries between router and pacer until neither has more, and sends those that are due.
void dispatcher::step() {
  const auto ended = next_.ends.size();
  do {
    for (auto& each : std::exchange(next_.queries, {})) {
      pacer_.add(std::move(each));
    }
    for (const auto& each : pacer_.take_concluded()) {
      router_.advance(each, next_);
    }
  } while (!next_.queries.empty());
  std::vector<query> released;
  while (auto each = pacer_.release(steady_clock::now())) {
    released.push_back(std::move(*each));
  }
  due_.push_all(released);
  unsettled_ -= next_.ends.size() - ended;
  if (unsettled_ == 0) {
    due_.close();
  }
}

} // namespace troupe::app::whois
