#pragma once

// Bringing the rows of one partition together by key: groups and joins.

#include <troupe/detail/keyed/chain.hpp>
#include <troupe/detail/keyed/partitions.hpp>
#include <troupe/detail/keyed/table.hpp>

#include <optional>

namespace troupe::detail {

/// Groups the values of one or more buckets, which must outlive it. A key has the same number in
/// the groups of each.
template <class K>
class grouping {
public:
  explicit grouping(std::size_t rows) : sizes_{rows} {}

  /// Empties a bucket into one vector for each key seen so far. It counts first, so that each
  /// vector is allocated once.
  template <class V>
  [[nodiscard]] std::vector<std::vector<V>> group(bucket<K, V>& from) {
    block<std::uint32_t> numbers{from.rows.size()};
    from.rows.for_each([&](entry<K, V>& row) { numbers.append([&] { return count(row.key); }); });
    std::vector<std::vector<V>> groups(sizes_.size());
    for (std::size_t i = 0; i < groups.size(); ++i) {
      groups[i].reserve(std::exchange(sizes_.begin()[i].value, 0));
    }
    const std::uint32_t* next = numbers.begin();
    from.rows.drain([&](entry<K, V>&& row) { groups[*next++].push_back(std::move(row.value)); });
    return groups;
  }

  /// Calls `emit(key, number)` for each key.
  template <class Emit>
  void drain(Emit&& emit) {
    for (std::size_t i = 0; i < sizes_.size(); ++i) {
      emit(restore_key(std::move(sizes_.begin()[i].key)), i);
    }
  }

private:
  /// Returns the key's number, and takes the key if it is new.
  std::uint32_t count(K& key) {
    std::size_t number = sizes_.size();
    sizes_.find(
        hash_key(key), key,
        [&](entry<K, std::size_t>& known) {
          ++known.value;
          number = static_cast<std::size_t>(&known - sizes_.begin());
        },
        [&](std::uint32_t& slot) { sizes_.insert(slot, std::move(key), std::size_t{1}); });
    return static_cast<std::uint32_t>(number);
  }

  table<K, std::size_t> sizes_;
};

/// A side of a join's row, which is optional if rows of the other side are kept without it.
template <class V, bool MayBeMissing>
using join_side = std::conditional_t<MayBeMissing, std::optional<V>, V>;

/// A bucket's values, chained by key. The table holds the first of each chain.
template <class K, class V>
struct join_index {
  struct link {
    V value;
    /// 0, or one more than an index into `others`.
    std::uint64_t next : 63;
    std::uint64_t paired : 1;
  };

  explicit join_index(bucket<K, V>& from) : firsts{from.rows.size()} {
    drain_hashed(from.rows, firsts, [&](entry<K, V>& row, std::uint64_t hash) {
      firsts.find(
          hash, row.key,
          [&](entry<K, link>& first) {
            others.push_back({std::move(row.value), first.value.next, 0});
            first.value.next = others.size();
          },
          [&](std::uint32_t& slot) {
            firsts.insert(slot, std::move(row.key), link{std::move(row.value), 0, 0});
          });
    });
  }

  table<K, link> firsts;
  std::vector<link> others;
};

/// Calls `emit(key, left, right)` for every pairing in one partition. A row that has no partner is
/// paired with `std::nullopt` if its side is kept.
template <bool KeepLeft, bool KeepRight, class K, class L, class R, class Emit>
void join_partition(two_sides<bucket<K, L>, bucket<K, R>>& sides, const std::stop_token& stop,
                    Emit&& emit) {
  join_index<K, R> right{sides.right};
  drain_hashed(sides.left.rows, right.firsts, [&](entry<K, L>& row, std::uint64_t hash) {
    const auto pair_all = [&](auto& first) {
      if constexpr (KeepRight) {
        first.value.paired = 1;
      }
      for (std::size_t i = first.value.next; i != 0; i = right.others[i - 1].next) {
        leave_if_stopped(stop);
        emit(restore_key(row.key), std::as_const(row.value),
             std::as_const(right.others[i - 1].value));
      }
      emit(restore_key(std::move(row.key)), std::move(row.value), std::as_const(first.value.value));
    };
    right.firsts.find(hash, row.key, pair_all, [&](std::uint32_t& /*slot*/) {
      if constexpr (KeepLeft) {
        emit(restore_key(std::move(row.key)), std::move(row.value), std::nullopt);
      }
    });
  });

  if constexpr (KeepRight) {
    for (auto& [key, first] : right.firsts) {
      for (auto* each = first.paired ? nullptr : &first; each != nullptr;
           each = each->next == 0 ? nullptr : &right.others[each->next - 1]) {
        emit(restore_key(key), std::nullopt, std::move(each->value));
      }
    }
  }
}

} // namespace troupe::detail
