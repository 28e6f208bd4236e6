#pragma once

#include "net/link/basp.hpp"
#include "net/link/lifeline.hpp"

#include <map>
#include <mutex>

namespace troupe::actors::net {

/// A driver's time with one node, from connecting until it is lost. Jobs share it, a lane for
/// each of their workers. Nothing is heard from a lost session, so no result comes twice.
class session {
public:
  /// Neither may block.
  struct listener {
    std::function<void(packet)> on_packet;
    std::function<void(const loss&)> on_loss;
  };

  explicit session(std::unique_ptr<tls_socket> work);

  const basp_connection& connection() const { return connection_; }

  /// Returns the lane's number. If the session is lost already, the listener is told at once.
  std::int64_t add_lane(listener added);
  void remove_lane(std::int64_t lane);

  void lose(const loss& how);

  /// The time that the network adds to a parcel, there and back.
  duration latency() const { return latency_.load(std::memory_order_relaxed); }
  void observe_latency(duration sample);

private:
  struct lanes {
    std::mutex mutex;
    std::map<std::int64_t, std::shared_ptr<listener>> listeners;
    std::int64_t last = 0;
    bool lost = false;

    void deliver(packet message);
  };

  std::shared_ptr<lanes> lanes_ = std::make_shared<lanes>();
  basp_connection connection_;
  std::atomic<duration> latency_{};
};

} // namespace troupe::actors::net
