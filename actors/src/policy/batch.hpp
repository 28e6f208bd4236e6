#pragma once

#include <troupe/actors/job.hpp>

#include <algorithm>
#include <utility>

namespace troupe::actors {

/// Items given to one worker. It claims strips from the front, while the supervisor may take
/// unclaimed items from the back. Each item goes to exactly one of them.
class batch {
public:
  static constexpr count_t largest = count_t{1} << 30;

  batch(span items, clock::time_point now)
      : items_{std::move(items)}, dealt_{now}, bounds_{pack(0, items_.size())} {}

  /// The items that the batch began with.
  [[nodiscard]] const span& whole() const noexcept { return items_; }
  [[nodiscard]] clock::time_point dealt() const noexcept { return dealt_; }

  /// A strip's indices, and how many items were unclaimed after it.
  struct strip {
    count_t begin;
    count_t end;
    count_t left;
  };

  /// Claims up to `size` items. The strip is empty when none are left; do not ask again then.
  strip claim(count_t size) noexcept {
    const auto [cursor, limit] =
        unpack(bounds_.fetch_add(static_cast<std::uint64_t>(size), std::memory_order_relaxed));
    const count_t end = std::min(cursor + size, limit);
    return {items_.begin + std::min(cursor, limit), items_.begin + end, limit - end};
  }

  /// How many items `split` would take.
  [[nodiscard]] count_t spare() const noexcept {
    return half(unpack(bounds_.load(std::memory_order_relaxed)));
  }

  /// Takes the later half of the unclaimed items. The worker keeps at least its first item.
  span split() noexcept { return cut(half); }
  /// Takes every unclaimed item.
  span withdraw() noexcept { return cut(unclaimed); }

private:
  struct bounds {
    count_t cursor;
    count_t limit;
  };

  static std::uint64_t pack(count_t cursor, count_t limit) noexcept {
    return static_cast<std::uint64_t>(limit << 32 | cursor);
  }
  static bounds unpack(std::uint64_t word) noexcept {
    return {static_cast<count_t>(word & 0xffff'ffff), static_cast<count_t>(word >> 32)};
  }
  static count_t unclaimed(bounds now) noexcept {
    return std::max<count_t>(now.limit - now.cursor, 0);
  }
  static count_t half(bounds now) noexcept {
    return (unclaimed(now) + (now.cursor > 0 ? 1 : 0)) / 2;
  }

  span cut(count_t (*share)(bounds)) noexcept {
    std::uint64_t word = bounds_.load(std::memory_order_relaxed);
    for (;;) {
      const bounds now = unpack(word);
      const count_t kept = now.limit - share(now);
      if (bounds_.compare_exchange_weak(word, pack(now.cursor, kept), std::memory_order_relaxed)) {
        return {items_.items, items_.begin + kept, items_.begin + now.limit};
      }
    }
  }

  span items_;
  clock::time_point dealt_;
  alignas(64) std::atomic<std::uint64_t> bounds_;
};

} // namespace troupe::actors
