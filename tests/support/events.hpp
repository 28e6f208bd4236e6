#pragma once

// What tests wait on, in place of sleeping.

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <stop_token>

namespace troupe::test {

/// A count that threads can wait for.
class counter {
public:
  /// Returns the new count.
  std::int64_t add(std::int64_t more = 1) {
    const std::lock_guard lock{mutex_};
    changed_.notify_all();
    return count_ += more;
  }

  /// Waits until the count is at least `least`.
  void await(std::int64_t least = 1) const {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [&] { return count_ >= least; });
  }

  /// Returns once `parties` threads have called it.
  void meet(std::int64_t parties) {
    add();
    await(parties);
  }

  [[nodiscard]] std::int64_t value() const {
    const std::lock_guard lock{mutex_};
    return count_;
  }

private:
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  std::int64_t count_ = 0;
};

inline void await_stop(const std::stop_token& stop) {
  counter stopped;
  const std::stop_callback note{stop, [&] { stopped.add(); }};
  stopped.await();
}

} // namespace troupe::test
