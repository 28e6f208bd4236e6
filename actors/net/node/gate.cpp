#include "net/node/gate.hpp"

namespace troupe::actors::net {
namespace {

/// Most suspects are innocent, and must not hold up a node's other workers for long.
constexpr duration short_hold = milliseconds{250};
constexpr duration long_hold = std::chrono::hours{24 * 365};

} // namespace

gate& gate::shared() {
  static auto* const instance = new gate;
  return *instance;
}

gate::pass::pass(gate& through, std::int64_t strikes, lifeline_writer& line,
                 const std::stop_token& stop)
    : gate_{through}, line_{line} {
  std::unique_lock lock{gate_.mutex_};
  const clock::time_point patience = clock::now() + (strikes > 1 ? long_hold : short_hold);
  while (gate_.holder_ != nullptr && clock::now() < gate_.held_until_ && !stop.stop_requested()) {
    gate_.changed_.wait_until(lock, stop, clock::time_point{gate_.held_until_},
                              [&, seen = gate_.holder_] { return gate_.holder_ != seen; });
  }
  if (strikes > 0) {
    gate_.holder_ = this;
    gate_.held_until_ = patience;
    gate_.changed_.wait_until(lock, stop, patience, [&] { return gate_.inside_ == 0; });
  }
  ++gate_.inside_;
  gate_.withdraw_announcement();
}

gate::pass::~pass() {
  const std::scoped_lock lock{gate_.mutex_};
  --gate_.inside_;
  if (gate_.holder_ == this) {
    gate_.holder_ = nullptr;
  }
  gate_.withdraw_announcement();
  gate_.changed_.notify_all();
}

void gate::pass::announce(item_mark item) {
  const std::scoped_lock lock{gate_.mutex_};
  if (gate_.inside_ == 1) {
    gate_.announced_ = &line_;
    line_.running(item);
  }
}

void gate::withdraw_announcement() {
  if (announced_ != nullptr) {
    std::exchange(announced_, nullptr)->cleared();
  }
}

void gate::await_empty(clock::time_point deadline) {
  std::unique_lock lock{mutex_};
  changed_.wait_until(lock, deadline, [&] { return inside_ == 0; });
}

} // namespace troupe::actors::net
