#pragma once

// Combining the values of equal keys: first in each mapper, then once for each partition.

#include <troupe/detail/keyed/partitions.hpp>
#include <troupe/detail/keyed/table.hpp>

namespace troupe::detail {

/// Stores `value` under a new key, or calls `combine(stored, value)`. Says whether the key is new.
template <class K, class V, class Probe, class Value, class Combine>
[[gnu::always_inline]] inline bool combine_into(table<K, V>& keys, std::uint64_t hash,
                                                Probe&& probe, Value&& value,
                                                const Combine& combine) {
  auto& slot = keys.find(hash, probe);
  if (slot.used()) [[likely]] {
    combine(slot.value(), std::forward<Value>(value));
    return false;
  }
  keys.insert(slot, hash, std::forward<Probe>(probe), std::forward<Value>(value));
  return true;
}

/// Combines the rows of a pile into `keys`, a block at a time.
template <class K, class V, class Combine>
void combine_pile(table<K, V>& keys, pile<entry<K, V>>& rows, const Combine& combine) {
  constexpr std::ptrdiff_t lead = 12;
  for (auto& taken : rows.take_blocks()) {
    const auto some = std::move(taken);
    for (auto* row = some.begin(); row != some.end(); ++row) {
      if constexpr (std::is_scalar_v<K> || std::same_as<K, text_key>) {
        keys.prefetch(hash_key(row[std::min(lead, some.end() - row - 1)].key));
      }
      combine_into(keys, hash_key(row->key), std::move(row->key), std::move(row->value), combine);
    }
  }
}

/// A mapper's state. Its memory follows the number of keys, and it works in one of three ways:
/// - `cached`: the table is small, and a row goes straight in.
/// - `queued`: the table has outgrown the cache, so a row waits while its slot is fetched.
/// - `bypass`: nearly every key is new, so rows go to their partitions uncombined. One key in 64
///   still enters the table. That tells how many keys there are, and so when to combine again.
template <class K, class V>
class combiner {
public:
  using row = entry<K, V>;

  combiner() = default;
  combiner(combiner&&) noexcept = default;
  combiner& operator=(combiner&&) noexcept = default;

  template <class Probe, class Value, class Combine>
  [[gnu::always_inline]] void add(Probe&& probe, Value&& value, const Combine& combine) {
    const std::uint64_t hash = hash_key(probe);
    if (mode_ == mode::cached) {
      if (combine_into(keys_, hash, std::forward<Probe>(probe), std::forward<Value>(value),
                       combine) &&
          keys_.bytes() > cache_bytes) {
        start(mode::queued);
      }
      return;
    }
    if (mode_ == mode::bypass && (hash >> 40) % sample != 0) {
      spilled_.add(hash, std::forward<Probe>(probe), std::forward<Value>(value));
      ++bypassed_;
    } else if constexpr (can_queue && std::same_as<std::remove_cvref_t<Probe>, queued_key>) {
      keys_.prefetch(hash);
      queue_.append([&] { return waiting{hash, probe, std::forward<Value>(value)}; });
      if (queue_.full()) {
        flush(combine);
      }
      return;
    } else {
      combine_into(keys_, hash, std::forward<Probe>(probe), std::forward<Value>(value), combine);
    }
    count(1, combine);
  }

  /// Takes over another mapper's rows. A large table is left for `seal`, which can run in parallel.
  void merge(combiner&& other) {
    for (auto& each : other.take_unsealed()) {
      unsealed_.push_back(std::move(each));
    }
    if (other.mode_ == mode::cached) {
      other.empty_into(spilled_);
    } else {
      unsealed_.push_back(std::move(other));
    }
  }

  [[nodiscard]] std::vector<combiner> take_unsealed() { return std::exchange(unsealed_, {}); }

  /// Moves every row to its partition.
  partitions<row>& seal() {
    for (auto& each : take_unsealed()) {
      each.empty_into(spilled_);
    }
    empty_into(spilled_);
    return spilled_;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(seal());
  }

private:
  enum class mode : unsigned char { cached, queued, bypass };

  using queued_key = std::conditional_t<std::same_as<K, text_key>, short_text, K>;
  struct waiting {
    std::uint64_t hash;
    queued_key key;
    V value;
  };

  static constexpr bool can_queue = is_cheap<queued_key> && is_cheap<V>;
  static constexpr std::size_t cache_bytes = 256 << 10;
  static constexpr std::size_t queue_rows = 128;
  static constexpr std::size_t review_rows = 1 << 16;
  static constexpr std::size_t sample = 64;

  [[gnu::noinline]] void start(mode next) {
    if (can_queue && queue_.capacity() == 0) {
      queue_ = block<waiting>{queue_rows};
    }
    mode_ = next;
    keys_at_start_ = keys_.size();
    bypassed_ = 0;
  }

  template <class Combine>
  [[gnu::noinline]] void flush(const Combine& combine) {
    for (waiting& each : queue_) {
      combine_into(keys_, each.hash, each.key, std::move(each.value), combine);
    }
    queue_.clear();
    count(queue_rows, combine);
  }

  template <class Combine>
  void count(std::size_t rows, const Combine& combine) {
    unreviewed_ += rows;
    if (unreviewed_ >= review_rows) [[unlikely]] {
      review(combine);
    }
  }

  template <class Combine>
  [[gnu::noinline]] void review(const Combine& combine) {
    const std::size_t rows = std::exchange(unreviewed_, 0);
    const std::size_t new_keys = keys_.size() - keys_at_start_;
    if (mode_ == mode::queued) {
      start(new_keys > rows - rows / 32 ? mode::bypass : mode::queued);
    } else if (bypassed_ > 3 * sample * new_keys) {
      keys_.reserve(keys_.size() + (sample - 1) * new_keys);
      for (std::size_t i = 0; i < partition_count; ++i) {
        combine_pile(keys_, spilled_[i], combine);
      }
      start(mode::queued);
    }
  }

  void empty_into(partitions<row>& out) {
    if constexpr (can_queue) {
      for (waiting& each : queue_) {
        out.add(each.hash, each.key, std::move(each.value));
      }
      queue_.clear();
    }
    if (keys_.size() != 0) {
      std::exchange(keys_, table<K, V>{}).for_each([&](auto& slot) {
        out.add(hash_key(slot.key()), std::move(slot.key()), std::move(slot.value()));
      });
    }
    if (&out != &spilled_) {
      out.merge(std::move(spilled_));
    }
    mode_ = mode::cached;
  }

  mode mode_ = mode::cached;
  table<K, V> keys_;
  block<waiting> queue_;
  partitions<row> spilled_;
  std::size_t unreviewed_ = 0;
  std::size_t bypassed_ = 0;
  std::size_t keys_at_start_ = 0;
  std::vector<combiner> unsealed_;
};

} // namespace troupe::detail
