#pragma once

// Where the rows of combining mappers wait for the reducer tier.

#include <troupe/detail/keyed/partitions.hpp>
#include <troupe/detail/keyed/table.hpp>

#include <optional>

namespace troupe::detail {

/// Empties a bucket into one row for each key. Their keys last as long as the bucket.
template <class K, class V, class Combine>
[[nodiscard]] table<K, V> combine_bucket(bucket<K, V>& from, const Combine& combine) {
  table<K, V> keys{from.rows.size()};
  drain_hashed(from.rows, keys, [&](entry<K, V>& row, std::uint64_t hash) {
    keys.find(
        hash, row.key, [&](entry<K, V>& first) { combine(first.value, std::move(row.value)); },
        [&](std::uint32_t& slot) { keys.insert(slot, std::move(row.key), std::move(row.value)); });
  });
  return keys;
}

/// Partitions in which rows wait uncombined until they are a few times more than their keys.
template <class K, class V>
class spill {
public:
  void add(entry<K, V>&& row) {
    parts.of(hash_key(row.key)).add(std::move(row.key), std::move(row.value));
  }

  /// All partitions have about as many keys, so the first stands for the others: if its keys are
  /// all new, no other is combined in vain.
  template <class Combine>
  void keep_small(const Combine& combine) {
    constexpr std::size_t slack = 512;
    if (parts[0].rows.size() > 2 * keys_[0]) {
      compact(0, combine);
    }
    for (std::size_t i = 1; i < partition_count; ++i) {
      if (parts[i].rows.size() > 3 * std::max(keys_[0], keys_[i]) + slack) {
        compact(i, combine);
      }
    }
  }

  template <class Combine>
  void compact(std::size_t index, const Combine& combine) {
    if (parts[index].empty()) {
      return;
    }
    bucket<K, V> old = std::exchange(parts[index], {});
    for (entry<K, V>& row : combine_bucket(old, combine)) {
      parts[index].add(std::move(row.key), std::move(row.value));
    }
    keys_[index] = parts[index].rows.size();
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(parts);
  }

  partitions<bucket<K, V>> parts;

private:
  /// How many keys each partition had when it was last combined.
  std::array<std::size_t, partition_count> keys_{};
};

/// What mappers hand in. Those with few keys leave them `loose`: making and reducing partitions
/// would cost more than all their work.
template <class K, class V>
struct combined_rows {
  void merge(combined_rows&& other) {
    loose.splice(std::move(other.loose));
    if (!spilled) {
      spilled = std::move(other.spilled);
    } else if (other.spilled) {
      spilled->parts.merge(std::move(other.spilled->parts));
    }
  }

  /// The items of a reducer tier.
  [[nodiscard]] std::vector<parcel<bucket<K, V>>> items() && {
    if (spilled) {
      loose.rows.drain([&](entry<K, V>&& row) { spilled->add(std::move(row)); });
      return std::move(spilled->parts).items();
    }
    std::vector<parcel<bucket<K, V>>> one;
    if (!loose.empty()) {
      one.push_back({std::move(loose)});
    }
    return one;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(loose, spilled);
  }

  bucket<K, V> loose;
  std::optional<spill<K, V>> spilled;
};

} // namespace troupe::detail
