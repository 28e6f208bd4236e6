#pragma once

#include <troupe/actors/run.hpp>

#include <algorithm>

namespace troupe::actors {

/// How long a batch should take: long beside its messages, short beside a person's patience.
inline constexpr duration batch_time = std::chrono::milliseconds{2};

/// Learns how many items fit into a given time. It starts at one, grows at most sixteenfold
/// a step, and shrinks at once.
class sizer {
public:
  sizer(duration target, count_t largest) : target_{target}, largest_{largest} {}

  void observe(const tally& done) noexcept {
    if (done.items == 0) {
      return;
    }
    const double memory = done.busy >= target_ ? 0.0 : 0.5;
    items_ = items_ * memory + static_cast<double>(done.items);
    nanoseconds_ = nanoseconds_ * memory + static_cast<double>(done.busy.count()) + 1;
    size_ = std::min({fitting(target_), std::max(size_, done.items * 16), largest_});
  }

  [[nodiscard]] count_t size() const noexcept { return size_; }

  /// How many items would take `time`, going by those observed. At least one.
  [[nodiscard]] count_t fitting(duration time) const noexcept {
    const double items = static_cast<double>(time.count()) * items_ / nanoseconds_;
    return static_cast<count_t>(std::clamp(items, 1.0, 1e15));
  }

private:
  duration target_;
  count_t largest_;
  count_t size_ = 1;
  double items_ = 0;
  double nanoseconds_ = 1;
};

} // namespace troupe::actors
