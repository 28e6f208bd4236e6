#include "net/driver/session.hpp"

namespace troupe::actors::net {

session::session(std::unique_ptr<tls_socket> work)
    : connection_{std::move(work), tls_socket::side::client,
                  [to = lanes_](packet message) { to->deliver(std::move(message)); }} {}

void session::lanes::deliver(packet message) {
  std::unique_lock lock{mutex};
  if (const auto found = listeners.find(message.head.lane); found != listeners.end()) {
    const std::shared_ptr<listener> to = found->second;
    lock.unlock();
    to->on_packet(std::move(message));
  }
}

std::int64_t session::add_lane(listener added) {
  std::unique_lock lock{lanes_->mutex};
  if (lanes_->lost) {
    lock.unlock();
    added.on_loss({});
    return 0;
  }
  lanes_->listeners.emplace(++lanes_->last, std::make_shared<listener>(std::move(added)));
  return lanes_->last;
}

void session::remove_lane(std::int64_t lane) {
  const std::scoped_lock lock{lanes_->mutex};
  lanes_->listeners.erase(lane);
}

void session::lose(const loss& how) {
  connection_.close();
  std::unique_lock lock{lanes_->mutex};
  lanes_->lost = true;
  const auto listeners = std::exchange(lanes_->listeners, {});
  lock.unlock();
  for (const auto& [lane, each] : listeners) {
    each->on_loss(how);
  }
}

void session::observe_latency(duration sample) {
  // It falls at once and rises slowly: most long samples come from a busy processor.
  const duration known = latency();
  const bool replaces = known == duration::zero() || sample < known;
  latency_.store(replaces ? std::max(sample, duration{1})
                          : known + std::min(sample - known, 2 * known) / 8,
                 std::memory_order_relaxed);
}

} // namespace troupe::actors::net
