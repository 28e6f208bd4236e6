#pragma once

// Bringing the rows of one partition together by key: groups and joins.

#include <troupe/detail/keyed/chain.hpp>
#include <troupe/detail/keyed/partitions.hpp>
#include <troupe/detail/keyed/table.hpp>

#include <limits>
#include <optional>

namespace troupe::detail {

/// Groups the values of one or more inputs. A key has the same number in the groups of each.
template <class K>
class grouping {
public:
  explicit grouping(std::size_t rows) : numbers_{expected_keys(rows)} {}

  /// Empties `rows` into one vector for each key seen so far. It counts first, so that each vector
  /// is allocated once.
  template <class V>
  [[nodiscard]] std::vector<std::vector<V>> group(pile<entry<K, V>>& rows) {
    std::vector<std::uint32_t> row_numbers(rows.size());
    auto next = row_numbers.begin();
    rows.for_each([&](entry<K, V>& row) { *next++ = number(std::move(row.key)); });
    std::vector<std::size_t> sizes(size());
    for (const std::uint32_t each : row_numbers) {
      ++sizes[each];
    }
    std::vector<std::vector<V>> groups(size());
    for (std::size_t i = 0; i < groups.size(); ++i) {
      groups[i].reserve(sizes[i]);
    }
    next = row_numbers.begin();
    rows.drain([&](entry<K, V>&& row) { groups[*next++].push_back(std::move(row.value)); });
    return groups;
  }

  [[nodiscard]] std::size_t size() const noexcept { return numbers_.size(); }

  /// Calls `emit(key, number)` for each key, in order of number, as the groups lie in memory.
  template <class Emit>
  void drain(Emit&& emit) {
    std::vector<K*> keys(size());
    numbers_.for_each([&](auto& slot) { keys[slot.value()] = &slot.key(); });
    for (std::size_t i = 0; i < keys.size(); ++i) {
      emit(restore_key(std::move(*keys[i])), i);
    }
  }

private:
  std::uint32_t number(K&& key) {
    const std::uint64_t hash = hash_key(key);
    auto& slot = numbers_.find(hash, key);
    if (slot.used()) {
      return slot.value();
    }
    const auto next = static_cast<std::uint32_t>(size());
    numbers_.insert(slot, hash, std::move(key), next);
    return next;
  }

  table<K, std::uint32_t> numbers_;
};

/// A side of a join's row, which is optional if rows of the other side are kept without it.
template <class V, bool MayBeMissing>
using join_side = std::conditional_t<MayBeMissing, std::optional<V>, V>;

/// Calls `emit(key, left, right)` for every pairing in one partition. A row that has no partner is
/// paired with `std::nullopt` if its side is kept.
template <bool KeepLeft, bool KeepRight, class K, class L, class R, class Emit>
void join_partition(two_sides<entry<K, L>, entry<K, R>>& sides, const std::stop_token& stop,
                    Emit&& emit) {
  // The right side's values, chained by key. The table holds the head of each chain.
  constexpr auto none = std::numeric_limits<std::uint32_t>::max();
  struct link {
    R value;
    std::uint32_t next;
    bool paired;
  };
  const std::size_t rows = sides.right.size();
  if (rows >= none) {
    throw std::length_error{"more than 2^32 rows in one partition of a join"};
  }
  std::vector<link> links;
  links.reserve(rows);
  table<K, std::uint32_t> heads{expected_keys(rows)};
  sides.right.drain([&](entry<K, R>&& row) {
    const std::uint64_t hash = hash_key(row.key);
    const auto here = static_cast<std::uint32_t>(links.size());
    auto& slot = heads.find(hash, row.key);
    const bool known = slot.used();
    links.push_back(
        {std::move(row.value), known ? std::exchange(slot.value(), here) : none, false});
    if (!known) {
      heads.insert(slot, hash, std::move(row.key), here);
    }
  });

  sides.left.drain([&](entry<K, L>&& row) {
    auto& slot = heads.find(hash_key(row.key), row.key);
    if (!slot.used()) {
      if constexpr (KeepLeft) {
        emit(restore_key(std::move(row.key)), std::move(row.value), std::nullopt);
      }
      return;
    }
    link* partner = &links[slot.value()];
    if constexpr (KeepRight) {
      partner->paired = true;
    }
    for (; partner->next != none; partner = &links[partner->next]) {
      leave_if_stopped(stop);
      emit(restore_key(row.key), std::as_const(row.value), std::as_const(partner->value));
    }
    emit(restore_key(std::move(row.key)), std::move(row.value), std::as_const(partner->value));
  });

  if constexpr (KeepRight) {
    heads.for_each([&](auto& slot) {
      const std::uint32_t head = slot.value();
      for (auto i = links[head].paired ? none : head; i != none; i = links[i].next) {
        emit(restore_key(slot.key()), std::nullopt, std::move(links[i].value));
      }
    });
  }
}

} // namespace troupe::detail
