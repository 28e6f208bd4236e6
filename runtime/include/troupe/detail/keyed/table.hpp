#pragma once

// The one hash table of keyed work.

#include <troupe/detail/keyed/hash.hpp>
#include <troupe/detail/keyed/memory.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <new>
#include <stdexcept>

namespace troupe::detail {

/// An insert-only map with linear probing, at most half full. A key, its value and 31 bits of its
/// hash share a slot, so a look-up touches one cache line, which can be prefetched.
template <class K, class V>
class table {
public:
  class slot {
  public:
    [[nodiscard]] bool used() const noexcept { return tag_ != 0; }
    [[nodiscard]] K& key() noexcept { return *std::launder(reinterpret_cast<K*>(key_.data())); }
    [[nodiscard]] V& value() noexcept { return *std::launder(reinterpret_cast<V*>(value_.data())); }

  private:
    friend table;

    template <class Key, class Value>
    void fill(std::uint32_t tag, Key&& new_key, Value&& new_value) {
      std::unique_ptr<K, destroy> guard{::new (key_.data()) K(std::forward<Key>(new_key))};
      ::new (value_.data()) V(std::forward<Value>(new_value));
      static_cast<void>(guard.release());
      tag_ = tag;
    }

    alignas(K) std::array<std::byte, sizeof(K)> key_;
    alignas(V) std::array<std::byte, sizeof(V)> value_;
    std::uint32_t tag_;
  };

  /// Has room for `keys` keys before it grows.
  explicit table(std::size_t keys = 0) : mask_{slots_for(keys) - 1} {
    slots_ = static_cast<slot*>(allocate_table(bytes(), alignof(slot)));
    limit_ = (mask_ + 1) / (keys == 0 ? sparse : 2);
  }
  table(table&& other) noexcept { swap(other); }
  table& operator=(table&& other) noexcept {
    table{std::move(other)}.swap(*this);
    return *this;
  }
  ~table() {
    if (slots_ == nullptr) {
      return;
    }
    if constexpr (!std::is_trivially_destructible_v<K> || !std::is_trivially_destructible_v<V>) {
      for_each([](slot& each) { destroy{}(&each.key(), &each.value()); });
    }
    free_table(slots_, bytes(), alignof(slot));
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] std::size_t bytes() const noexcept { return (mask_ + 1) * sizeof(slot); }

  void prefetch(std::uint64_t hash) const noexcept { __builtin_prefetch(slots_ + (hash & mask_)); }

  /// The slot of the key that equals `probe`, or else the unused slot where it belongs.
  template <class Probe>
  [[nodiscard]] slot& find(std::uint64_t hash, const Probe& probe) {
    const std::uint32_t tag = tag_of(hash);
    for (std::size_t i = hash & mask_;; i = (i + 1) & mask_) {
      slot& here = slots_[i];
      if ((here.tag_ == tag && std::as_const(here.key()) == probe) || !here.used()) [[likely]] {
        return here;
      }
    }
  }

  /// Fills the unused slot that `find` gave. All slots may move.
  template <class Probe, class Value>
  void insert(slot& unused, std::uint64_t hash, Probe&& probe, Value&& value) {
    unused.fill(tag_of(hash), std::forward<Probe>(probe), std::forward<Value>(value));
    if (++size_ > limit_) [[unlikely]] {
      reserve(mask_ + 1);
    }
  }

  [[gnu::noinline]] void reserve(std::size_t keys) {
    if (slots_for(keys) <= mask_ + 1) {
      return;
    }
    table larger{keys};
    for_each([&](slot& each) {
      std::size_t i = each.tag_ & larger.mask_;
      while (larger.slots_[i].used()) {
        i = (i + 1) & larger.mask_;
      }
      larger.slots_[i].fill(each.tag_, std::move(each.key()), std::move(each.value()));
      ++larger.size_;
    });
    if (larger.bytes() <= sparse_bytes) {
      larger.limit_ = (larger.mask_ + 1) / sparse;
    }
    swap(larger);
  }

  /// Visits the used slots. It finds them 64 at a time, to spare a mispredicted branch for each.
  template <class Visit>
  void for_each(Visit&& visit) {
    const std::size_t stride = std::min<std::size_t>(64, mask_ + 1);
    for (slot *group = slots_, *end = slots_ + mask_ + 1; group != end; group += stride) {
      std::uint64_t used = 0;
      for (std::size_t i = stride; i-- > 0;) {
        used = used * 2 + (group[i].tag_ >> 31);
      }
      for (; used != 0; used &= used - 1) {
        visit(group[std::countr_zero(used)]);
      }
    }
  }

private:
  /// A table that grew by itself stays this much emptier while it is small, as collisions then cost
  /// more than cache misses.
  static constexpr std::size_t sparse = 16;
  static constexpr std::size_t sparse_bytes = 128 << 10;

  struct destroy {
    void operator()(auto*... objects) const noexcept { (std::destroy_at(objects), ...); }
  };

  static std::uint32_t tag_of(std::uint64_t hash) noexcept {
    return static_cast<std::uint32_t>(hash) | std::uint32_t{1} << 31;
  }

  static std::size_t slots_for(std::size_t keys) {
    if (keys > std::size_t{1} << 30) {
      throw std::length_error{"more than 2^30 keys in one worker's table"};
    }
    return keys == 0 ? 4 * sparse : std::bit_ceil(2 * keys);
  }

  void swap(table& other) noexcept {
    std::swap(slots_, other.slots_);
    std::swap(mask_, other.mask_);
    std::swap(size_, other.size_);
    std::swap(limit_, other.limit_);
  }

  slot* slots_ = nullptr;
  std::size_t mask_ = 0;
  std::size_t size_ = 0;
  std::size_t limit_ = 0;
};

} // namespace troupe::detail
