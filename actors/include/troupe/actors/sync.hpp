#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <limits>

namespace troupe::actors {

/// A lock for sections of a few instructions: one atomic exchange when it is free.
class spin_lock {
public:
  void lock() noexcept {
    if (held_.exchange(true, std::memory_order_acquire)) {
      contend();
    }
  }
  void unlock() noexcept { held_.store(false, std::memory_order_release); }

private:
  void contend() noexcept;

  std::atomic<bool> held_{false};
};

/// Holds a lock until it is dropped or released.
class hold {
public:
  explicit hold(spin_lock& lock) noexcept : lock_{&lock} { lock.lock(); }
  hold(const hold&) = delete;
  hold& operator=(const hold&) = delete;
  ~hold() { release(); }

  void release() noexcept {
    if (lock_ != nullptr) {
      lock_->unlock();
      lock_ = nullptr;
    }
  }

private:
  spin_lock* lock_;
};

/// Where threads wait for a change to something that a `spin_lock` guards. A wait may end for
/// no reason. Every call takes the held lock and releases it, and touches nothing afterwards
/// that a woken thread could have destroyed.
class bell {
public:
  static constexpr std::int64_t everyone = std::numeric_limits<int>::max();

  /// Polls for some microseconds, giving way to other threads, and then sleeps.
  void wait(hold& held) noexcept;
  /// Sleeps at once, for no longer than `limit`.
  void nap(hold& held, std::chrono::microseconds limit) noexcept;
  /// Wakes at least `threads` of those that wait.
  void ring(hold& held, std::int64_t threads = everyone) noexcept {
    if (waiting_ > 0) {
      wake(held, threads);
    }
    held.release();
  }

private:
  void wake(hold& held, std::int64_t threads) noexcept;
  void sleep(std::uint32_t seen, const std::chrono::microseconds* limit) noexcept;

  /// Never fewer than the threads that still need a ring.
  std::int64_t waiting_ = 0;
  std::atomic<std::uint32_t> rings_{0};
  std::atomic<std::int32_t> sleeping_{0};
};

} // namespace troupe::actors
