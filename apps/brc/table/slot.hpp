#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace troupe::app::brc {

/// Spellings up to this size are kept in their slot.
inline constexpr std::size_t short_size = 32;

/// Each byte of a short key is XORed with this, which no row holds. So no byte is zero, and zeros
/// can pad the key.
inline constexpr std::uint8_t key_veil = '\n';

/// Slots count in ten-thousandths: this many billionths.
inline constexpr std::int32_t nanos_per_unit = 100'000;

/// One spelling of a name, and the totals of its recent values that fit 32 bits of units.
/// It is one cache line, and all zeros when vacant.
struct alignas(64) slot {
  /// Stands for a longer spelling. Its first word is zero, so it equals no short key.
  struct long_key {
    std::uint64_t zero;
    const char* text;
    std::uint64_t size;
    std::uint64_t unused;
  };

  std::array<std::uint8_t, short_size> key;
  /// The count in the top 16 bits and, below it, the sum of the values, each raised by 2^31 to be
  /// positive. So one addition keeps both.
  std::uint64_t recent;
  std::int32_t min;
  /// `~max`, so that one vector minimum updates both.
  std::int32_t inverse_max;
  std::uint32_t hash;
  /// From 1, the number of the table's exact totals for its other and earlier values, or 0.
  std::uint32_t exact;

  [[nodiscard]] long_key as_long() const {
    long_key words;
    std::memcpy(&words, key.data(), sizeof words);
    return words;
  }

  [[nodiscard]] bool is_vacant() const { return as_long().zero == 0 && as_long().text == nullptr; }

  /// The spelling if it is a long one, or else nothing.
  [[nodiscard]] std::string_view long_spelling() const {
    const auto words = as_long();
    return words.zero == 0 ? std::string_view{words.text, words.size} : std::string_view{};
  }

  /// What `recent` grows by.
  static std::uint64_t step(std::int32_t units) {
    return static_cast<std::uint64_t>((std::int64_t{1} << 48) + (std::int64_t{1} << 31) + units);
  }

  [[nodiscard]] std::int64_t count() const { return static_cast<std::int64_t>(recent >> 48); }
  [[nodiscard]] std::int64_t sum() const {
    return static_cast<std::int64_t>(recent << 16 >> 16) - (count() << 31);
  }

  /// `recent` is below this between calls, so that those of two slots add up without overflow.
  static constexpr std::uint64_t full = std::uint64_t{1} << 63;
};

static_assert(sizeof(slot) == 64 && sizeof(slot::long_key) == short_size);

/// A table's slots, for linear probing from `hash & mask`. Some are always vacant.
struct slot_span {
  slot* first = nullptr;
  std::uint32_t mask = 0;

  [[nodiscard]] slot& at(std::uint32_t hash) const { return first[hash & mask]; }
  [[nodiscard]] std::size_t size() const { return first != nullptr ? std::size_t{mask} + 1 : 0; }
  [[nodiscard]] slot* begin() const { return first; }
  [[nodiscard]] slot* end() const { return first + size(); }

  /// The slot that `matches`, or else the vacant one where it would be.
  template <class Matches>
  [[nodiscard]] slot& probe(std::uint32_t hash, Matches matches) const {
    while (!matches(at(hash)) && !at(hash).is_vacant()) {
      ++hash;
    }
    return at(hash);
  }
};

} // namespace troupe::app::brc
