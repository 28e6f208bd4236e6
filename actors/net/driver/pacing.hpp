#pragma once

#include <troupe/actors/run.hpp>

#include <algorithm>

namespace troupe::actors::net {

/// A batch costs about 50 µs on the wire, so it is longer than in one process.
inline constexpr duration remote_batch_time = std::chrono::milliseconds{8};
/// A batch of items or results should take about this many bytes, which stay in the cache.
inline constexpr count_t parcel_bytes = 256 << 10;

/// A batch's time, or more if its bytes weigh more: sizing batches by this bounds both.
[[nodiscard]] inline duration weigh(duration busy, count_t bytes) noexcept {
  return std::max(busy, remote_batch_time * bytes / parcel_bytes);
}

/// How many batches like the last one a worker must hold, so as never to wait for the network.
[[nodiscard]] inline count_t depth_for(duration latency, duration busy, count_t bytes,
                                       bool fixed_batch) noexcept {
  constexpr count_t deepest = 256;
  constexpr count_t most_bytes = 16 << 20;
  if (busy > 2 * remote_batch_time && busy > 100 * latency) {
    return 1;
  }
  // Batches that are short now will soon have grown, unless their size is fixed.
  const duration each = std::max(busy, fixed_batch                ? duration{10'000}
                                       : bytes * 2 > parcel_bytes ? duration{250'000}
                                                                  : remote_batch_time / 2);
  return std::clamp<count_t>(std::min(2 + latency * 5 / (each * 4), most_bytes / (bytes + 1)), 2,
                             deepest);
}

/// Decides when a worker seals its fold state: often enough that little is lost with its node
/// and that the driver keeps few items, and rarely beside what sealing costs.
class seal_timer {
public:
  /// The driver may keep items of `room` bytes for this worker, or of any size if 0.
  explicit seal_timer(count_t room) : room_{room} {}

  /// Counts a batch. If that makes a seal due, says so and waits for `sealed`.
  [[nodiscard]] bool ran(duration busy, count_t bytes) noexcept {
    busy_ += busy;
    bytes_ += bytes;
    const bool full = room_ > 0 && bytes_ >= std::max(room_, 8 * state_bytes_);
    const bool due = !waiting_ && (full || busy_ >= std::max(shortest, 20 * cost_));
    waiting_ = waiting_ || due;
    return due;
  }

  void sealed(duration cost, count_t state_bytes) noexcept {
    *this = seal_timer{room_};
    cost_ = cost;
    state_bytes_ = state_bytes;
  }

private:
  static constexpr duration shortest = std::chrono::milliseconds{500};

  count_t room_;
  duration busy_{};
  count_t bytes_ = 0;
  duration cost_{};
  count_t state_bytes_ = 0;
  bool waiting_ = false;
};

} // namespace troupe::actors::net
