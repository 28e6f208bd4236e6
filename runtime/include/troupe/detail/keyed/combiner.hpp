#pragma once

// Combining the values of equal keys in a mapper.

#include <troupe/detail/keyed/spill.hpp>

#include <span>

namespace troupe::detail {

/// A mapper's state. It touches only memory that is in the cache or that it runs through in order,
/// and holds a few rows for each key at most.
template <class K, class V>
class combiner {
public:
  template <class Probe, class Combine>
  [[gnu::always_inline]] void add(Probe&& probe, V&& value, const Combine& combine) {
    const std::uint64_t hash = hash_key(probe);
    constexpr bool queued = can_queue && std::same_as<std::remove_cvref_t<Probe>, queued_key>;
    if (mode_ != mode::open) {
      if (mode_ == mode::bypassed) {
        spilled_->parts.of(hash).add(std::forward<Probe>(probe), std::move(value));
        count_misses(1, combine);
        return;
      }
      if constexpr (queued) {
        hot_.prefetch(hash);
        queue_.append([&] { return waiting{hash, probe, std::move(value)}; });
        if (queue_.full()) [[unlikely]] {
          flush(combine);
        }
        return;
      }
    }
    hot_.find(
        hash, probe,
        [&](entry<K, V>& first) {
          combine(first.value, std::move(value));
          hits_ += queued ? 0 : 1;
        },
        [&](std::uint32_t& slot) {
          add_new(slot, hash, std::remove_cvref_t<Probe>(std::forward<Probe>(probe)),
                  std::move(value), combine);
        });
  }

  /// Gives up every row. Unless `partitioned`, a few keys may stay together.
  [[nodiscard]] combined_rows<K, V> seal(bool partitioned) && {
    combined_rows<K, V> all;
    if (!spilled_ && (partitioned || hot_.size() > few_keys)) {
      spilled_.emplace();
    }
    if (spilled_) {
      spill_table();
      all.spilled = std::move(spilled_);
    } else {
      for (entry<K, V>& row : hot_) {
        all.loose.add(std::move(row.key), std::move(row.value));
      }
    }
    return all;
  }

private:
  enum class mode : unsigned char {
    /// The table takes every new key.
    open,
    /// It holds the keys that came first, which are mostly the frequent ones. Others are spilled.
    full,
    /// It found too few rows to be worth a look, and rests for a while.
    bypassed,
  };

  using queued_key = std::conditional_t<std::same_as<K, text_key>, short_text, K>;
  struct waiting {
    std::uint64_t hash;
    queued_key key;
    V value;
  };

  static constexpr bool can_queue = is_cheap<queued_key> && is_cheap<V>;
  static constexpr std::size_t few_keys = 1 << 14;
  static constexpr std::size_t hot_keys = 1 << 16;
  static constexpr std::size_t queue_rows = 256;
  static constexpr std::size_t misses_a_review = 1 << 16;
  static constexpr int reviews_a_rest = 64;

  template <class Probe, class Combine>
  [[gnu::noinline]] void add_new(std::uint32_t& slot, std::uint64_t hash, Probe probe, V value,
                                 const Combine& combine) {
    if (mode_ == mode::full) {
      spilled_->parts.of(hash).add(std::move(probe), std::move(value));
      count_misses(1, combine);
      return;
    }
    hot_.insert(slot, hot_texts_.keep(std::move(probe)), std::move(value));
    if (hot_.size() == hot_keys) {
      if (can_queue && queue_.capacity() == 0) {
        queue_ = block<waiting>{queue_rows};
      }
      if (!spilled_) {
        spilled_.emplace();
      }
      mode_ = mode::full;
      hits_ = 0;
    }
  }

  /// Whether the table has a row's key cannot be predicted, so rows are sorted into two lists
  /// without a branch. A key that the guess misses is spilled, which does no harm.
  template <class Combine>
  [[gnu::noinline]] void flush(const Combine& combine) {
    waiting* const rows = queue_.begin();
    std::array<entry<K, V>*, queue_rows> guesses;
    for (std::size_t i = 0; i < queue_rows; ++i) {
      guesses[i] = &hot_.guess(rows[i].hash);
      __builtin_prefetch(guesses[i]);
    }
    std::array<std::uint16_t, queue_rows> hit_rows;
    std::array<std::uint16_t, queue_rows> missed_rows;
    std::size_t hits = 0;
    for (std::size_t i = 0; i < queue_rows; ++i) {
      hit_rows[hits] = missed_rows[i - hits] = static_cast<std::uint16_t>(i);
      hits += guesses[i]->key == rows[i].key ? 1 : 0;
    }
    for (const std::size_t i : std::span{hit_rows.data(), hits}) {
      combine(guesses[i]->value, std::move(rows[i].value));
    }
    for (const std::size_t i : std::span{missed_rows.data(), queue_rows - hits}) {
      spilled_->parts.of(rows[i].hash).add(rows[i].key, std::move(rows[i].value));
    }
    queue_.clear();
    hits_ += hits;
    count_misses(queue_rows - hits, combine);
  }

  template <class Combine>
  void count_misses(std::size_t rows, const Combine& combine) {
    misses_ += rows;
    if (misses_ >= misses_a_review) [[unlikely]] {
      review(combine);
    }
  }

  template <class Combine>
  [[gnu::noinline]] void review(const Combine& combine) {
    if (mode_ == mode::full && hits_ < misses_ / 2) {
      spill_table();
      mode_ = mode::bypassed;
      rest_ = reviews_a_rest;
    } else if (mode_ == mode::bypassed && --rest_ == 0) {
      hot_ = table<K, V>{hot_keys};
      mode_ = mode::open;
    }
    hits_ = misses_ = 0;
    spilled_->keep_small(combine);
  }

  void spill_table() {
    for (entry<K, V>& row : std::exchange(hot_, table<K, V>{0})) {
      spilled_->add(std::move(row));
    }
    if constexpr (can_queue) {
      for (waiting& each : queue_) {
        spilled_->parts.of(each.hash).add(each.key, std::move(each.value));
      }
      queue_.clear();
    }
    hot_texts_ = {};
  }

  mode mode_ = mode::open;
  table<K, V> hot_{127, 8192};
  key_store<K> hot_texts_;
  block<waiting> queue_;
  std::size_t hits_ = 0;
  std::size_t misses_ = 0;
  int rest_ = 0;
  /// Made when the table first fills up.
  std::optional<spill<K, V>> spilled_;
};

} // namespace troupe::detail
