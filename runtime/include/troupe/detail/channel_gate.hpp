#pragma once

#include <troupe/actors/job.hpp>
#include <troupe/actors/sync.hpp>

namespace troupe::detail {

/// The part of a channel that knows no item type: its counts, its end, and who waits for what.
/// Writers and readers have a lock each. Whoever needs both takes the readers' first.
class channel_gate {
public:
  using count_t = actors::count_t;

  explicit channel_gate(count_t capacity);
  channel_gate(const channel_gate&) = delete;

  /// Refuses further items. Readers get the rest, and then `error` if there is one.
  void close(std::exception_ptr error) noexcept;

  /// Each of these waits once, for its event, the channel's end or `stop`.
  void await_room(const std::stop_token& stop);
  void await_item(const std::stop_token& stop);
  /// Waits for good, until `popped` reaches `count`, writers are refused or `stop` fires.
  void await_popped(count_t count, const std::stop_token& stop);

  /// For a reader that has just taken `haul` items, and has held some since `start`: whether
  /// another comes within some microseconds.
  [[nodiscard]] bool linger(actors::clock::time_point start, count_t haul) const noexcept;

  /// Whether `error` is the one that the channel has failed with.
  [[nodiscard]] bool failed_with(const std::exception_ptr& error) noexcept;

  [[nodiscard]] count_t size() const noexcept {
    return pushed.load(std::memory_order_relaxed) - popped.load(std::memory_order_relaxed);
  }

  /// Under the writers' lock: how many of `wanted` items fit.
  [[nodiscard]] count_t room(count_t wanted) noexcept {
    const count_t in = pushed.load(std::memory_order_relaxed);
    if (limit - (in - popped_seen) < wanted) {
      popped_seen = popped.load(std::memory_order_relaxed);
    }
    const count_t free = limit - (in - popped_seen);
    return free < wanted ? (free > 0 ? free : 0) : wanted;
  }

  /// Counts items under their side's lock, which needs no atomic addition.
  static void add(std::atomic<count_t>& counter, count_t items) noexcept {
    counter.store(counter.load(std::memory_order_relaxed) + items, std::memory_order_relaxed);
  }

  /// Each push waits for its pop. The item lies in the channel meanwhile, so `limit` is 1.
  const bool unbuffered;
  const count_t limit;
  std::atomic<bool> refusing{false};

  alignas(64) actors::spin_lock writers;
  std::atomic<count_t> pushed{0};
  count_t popped_seen = 0;
  actors::bell item_came;
  std::atomic<count_t> waiting_readers{0};
  bool closed = false;
  std::exception_ptr failure;

  alignas(64) actors::spin_lock readers;
  std::atomic<count_t> popped{0};
  actors::bell item_went;
  count_t jobs = 0;
};

/// Counts a job among a channel's readers. When the last of them stops early, writers are refused.
class reading_job {
public:
  reading_job(channel_gate& gate, const std::stop_token& stop);

  /// The job is over and has put its items back. If writers are refused, readers now get the end.
  void end(bool early) noexcept;

private:
  struct on_stop {
    void operator()() const noexcept { job->leave(true); }
    reading_job* job;
  };

  void leave(bool early) noexcept;

  channel_gate& gate_;
  bool left_ = false;
  std::optional<std::stop_callback<on_stop>> on_stop_;
};

} // namespace troupe::detail
