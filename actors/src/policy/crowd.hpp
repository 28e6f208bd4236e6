#pragma once

#include <troupe/actors/job.hpp>

#include <utility>

namespace troupe::actors {

/// A blocking call's share of the threads that calls with the default `workers` may hire between
/// them. Past that, a call runs on its calling thread alone, so recursion does not multiply
/// threads.
class crowd_share {
public:
  /// `hired` counts the threads of all shares.
  crowd_share(std::atomic<count_t>& hired, count_t cpus) noexcept
      : hired_{hired}, helpers_{cpus - 1} {
    if (hired_.fetch_add(helpers_, std::memory_order_relaxed) >= threads_a_cpu * cpus) {
      hired_.fetch_sub(std::exchange(helpers_, 0), std::memory_order_relaxed);
    }
  }
  crowd_share(const crowd_share&) = delete;
  crowd_share& operator=(const crowd_share&) = delete;
  ~crowd_share() { hired_.fetch_sub(helpers_, std::memory_order_relaxed); }

  [[nodiscard]] count_t workers() const noexcept { return helpers_ + 1; }

private:
  static constexpr count_t threads_a_cpu = 16;

  std::atomic<count_t>& hired_;
  count_t helpers_;
};

} // namespace troupe::actors
