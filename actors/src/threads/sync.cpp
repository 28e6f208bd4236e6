#include <troupe/actors/sync.hpp>

#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

namespace troupe::actors {
namespace {

/// About what it costs to put a thread to sleep and wake it again.
constexpr std::chrono::microseconds polling_time{50};

void relax() noexcept {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

} // namespace

void spin_lock::contend() noexcept {
  for (int tries = 0;; tries = std::min(tries + 1, 1000)) {
    if (!held_.load(std::memory_order_relaxed) &&
        !held_.exchange(true, std::memory_order_acquire)) {
      return;
    }
    if (tries < 64) {
      relax();
    } else if (tries < 256) {
      sched_yield();
    } else {
      usleep(50); // The holder may have a lower priority, or a slow item to move.
    }
  }
}

void bell::wait(hold& held) noexcept {
  ++waiting_;
  const std::uint32_t seen = rings_.load(std::memory_order_relaxed);
  held.release();
  const auto until = std::chrono::steady_clock::now() + polling_time;
  do {
    sched_yield();
    if (rings_.load(std::memory_order_relaxed) != seen) {
      return;
    }
  } while (std::chrono::steady_clock::now() < until);
  sleep(seen, nullptr);
}

void bell::nap(hold& held, std::chrono::microseconds limit) noexcept {
  ++waiting_;
  const std::uint32_t seen = rings_.load(std::memory_order_relaxed);
  held.release();
  sleep(seen, &limit);
}

void bell::sleep(std::uint32_t seen, const std::chrono::microseconds* limit) noexcept {
  timespec time{};
  if (limit != nullptr) {
    time = {.tv_sec = limit->count() / 1'000'000, .tv_nsec = limit->count() % 1'000'000 * 1000};
  }
  sleeping_.fetch_add(1);
  syscall(SYS_futex, &rings_, FUTEX_WAIT_PRIVATE, seen, limit != nullptr ? &time : nullptr);
  sleeping_.fetch_sub(1);
}

void bell::wake(hold& held, std::int64_t threads) noexcept {
  threads = std::min(threads, waiting_);
  waiting_ -= threads;
  rings_.fetch_add(1);
  const bool asleep = sleeping_.load() > 0;
  held.release();
  if (asleep) {
    syscall(SYS_futex, &rings_, FUTEX_WAKE_PRIVATE, static_cast<int>(std::min(threads, everyone)));
  }
}

} // namespace troupe::actors
