#pragma once

// The one hash table of keyed work. It stays small, for the cache's sake: rows are partitioned
// first, and a mapper keeps only some of its keys.

#include <troupe/detail/keyed/pile.hpp>

#include <bit>
#include <stdexcept>

namespace troupe::detail {

/// An insert-only map. Entries lie side by side in the order of their insertion, and a sparse array
/// of their numbers is probed linearly.
template <class K, class V>
class table {
public:
  using row = entry<K, V>;

  /// Makes room for the keys of `rows` rows, or of some of them if they are many. It keeps at least
  /// `least_slots` slots, as a collision costs more than an empty slot.
  explicit table(std::size_t rows, std::size_t least_slots = 0) : least_slots_{least_slots} {
    resize(std::clamp<std::size_t>(rows, 1, 1 << 20));
  }

  [[nodiscard]] std::size_t size() const noexcept { return rows_.size(); }
  [[nodiscard]] row* begin() const noexcept { return rows_.begin(); }
  [[nodiscard]] row* end() const noexcept { return rows_.end(); }

  /// Calls `found(row)` if a key equals `probe`, or else `missing(slot)`.
  template <class Probe, class Found, class Missing>
  [[gnu::always_inline]] void find(std::uint64_t hash, const Probe& probe, Found&& found,
                                   Missing&& missing) {
    for (std::uint32_t at = static_cast<std::uint32_t>(hash) & mask_;; at = (at + 1) & mask_) {
      std::uint32_t& slot = slots_.begin()[at];
      if (slot == 0) {
        missing(slot);
        return;
      }
      if (row& here = begin()[slot - std::size_t{1}]; std::as_const(here.key) == probe) [[likely]] {
        found(here);
        return;
      }
    }
  }

  /// Fills the slot that `find` has just given. All rows may move.
  template <class Key, class Value>
  void insert(std::uint32_t& slot, Key&& key, Value&& value) {
    rows_.append([&] { return row{std::forward<Key>(key), std::forward<Value>(value)}; });
    slot = static_cast<std::uint32_t>(size());
    if (rows_.full()) [[unlikely]] {
      resize(2 * size());
    }
  }

  /// The row that most likely has this hash, found without a branch. The table must not be empty.
  [[nodiscard]] row& guess(std::uint64_t hash) const noexcept {
    const std::uint32_t slot = slots_.begin()[hash & mask_];
    return begin()[slot - (slot != 0 ? 1 : 0)];
  }

  void prefetch(std::uint64_t hash) const noexcept {
    __builtin_prefetch(slots_.begin() + (hash & mask_));
  }

private:
  [[gnu::noinline]] void resize(std::size_t keys) {
    if (keys > std::size_t{1} << 30) {
      throw std::length_error{"troupe: more than 2^30 keys in one partition"};
    }
    block<std::uint32_t> slots{std::bit_ceil(std::max(3 * keys, least_slots_))};
    slots.fill();
    const auto mask = static_cast<std::uint32_t>(slots.size() - 1);
    block<row> rows{keys + 1};
    for (row& each : rows_) {
      std::uint32_t at = static_cast<std::uint32_t>(hash_key(each.key)) & mask;
      while (slots.begin()[at] != 0) {
        at = (at + 1) & mask;
      }
      rows.append([&] { return std::move(each); });
      slots.begin()[at] = static_cast<std::uint32_t>(rows.size());
    }
    slots_ = std::move(slots);
    rows_ = std::move(rows);
    mask_ = mask;
  }

  /// 0, or one more than a row's number.
  block<std::uint32_t> slots_;
  block<row> rows_;
  std::uint32_t mask_ = 0;
  std::size_t least_slots_;
};

/// Empties a pile into `take(row, hash)`, which looks the row up in `keys`. Hashes and slots are
/// fetched ahead, so that a mispredicted look-up waits for neither.
template <class Row, class Table, class Take>
void drain_hashed(pile<Row>& rows, const Table& keys, Take take) {
  rows.drain_blocks([&](const block<Row>& some) {
    constexpr std::ptrdiff_t lead = 64;
    std::array<std::uint32_t, lead> hashes;
    for (Row* first = some.begin(); first != some.end();) {
      const std::ptrdiff_t count = std::min(lead, some.end() - first);
      for (std::ptrdiff_t i = 0; i < count; ++i) {
        hashes[i] = static_cast<std::uint32_t>(hash_key(first[i].key));
        keys.prefetch(hashes[i]);
      }
      for (std::ptrdiff_t i = 0; i < count; ++i) {
        take(*first++, hashes[i]);
      }
    }
  });
}

} // namespace troupe::detail
