#pragma once

// How keyed work holds a `std::string` key: in 16 bytes, which compare as two words.

#include <troupe/detail/keyed/hash.hpp>

#include <array>
#include <bit>
#include <cstring>

namespace troupe::detail {

static_assert(std::endian::native == std::endian::little);

/// Where the loads for text of one size go, and what is done with them.
struct text_recipe {
  std::uint64_t size_byte;
  std::uint64_t next_four_place;
  std::uint32_t first_three;
  std::uint8_t second, third, has_four, next_four, overlap;
};

inline constexpr auto text_recipes = [] {
  std::array<text_recipe, 16> all{};
  for (std::uint8_t size = 1; size < 16; ++size) {
    text_recipe& how = all[size];
    how.size_byte = std::uint64_t{size} << 56;
    how.second = size > 1 ? 1 : 0;
    how.third = size > 2 ? 2 : 0;
    how.first_three = size > 2 ? 0xFFFFFF : (1U << 8 * size) - 1;
    how.has_four = size >= 4 ? 1 : 0;
    how.next_four = size >= 8 ? 4 : size % 4;
    how.next_four_place = std::uint64_t{1} << 8 * how.next_four;
    how.overlap = 8 * (15 - size) % 64;
  }
  return all;
}();

/// Up to 15 bytes, padded with zeros, and their number in the last byte.
struct short_text {
  using hashes_itself = void;
  static constexpr std::size_t capacity = 15;

  std::uint64_t low = 0;
  std::uint64_t high = 0;

  /// Reads no byte outside `text`, and does not branch on its length, which no CPU can predict: a
  /// load that is too wide for the text is pointed at zeros.
  [[nodiscard]] static short_text pack(std::string_view text) noexcept {
    static constexpr std::array<char, 16> zeros{};
    const std::size_t size = text.size();
    if (size == 0) [[unlikely]] {
      return {};
    }
    const text_recipe& how = text_recipes[size];
    const char* const bytes = text.data();
    const std::array<const char*, 2> from{&zeros[8], bytes};
    const char* const four = from[how.has_four];
    const std::uint64_t first_three = load<std::uint8_t>(bytes) |
                                      load<std::uint8_t>(bytes + how.second) << 8 |
                                      load<std::uint8_t>(bytes + how.third) << 16;
    return {(first_three & how.first_three) | load<std::uint32_t>(four) |
                load<std::uint32_t>(four + how.next_four) * how.next_four_place,
            (load<std::uint64_t>(from[size / 8] + size - 8) >> 8 >> how.overlap) | how.size_byte};
  }

  [[nodiscard]] std::uint64_t hash() const noexcept { return mix(low, high); }

  template <class Word>
  static std::uint64_t load(const char* bytes) noexcept {
    Word word;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }
};

/// Longer text that is being looked up, and has not been copied.
struct long_text {
  using hashes_itself = void;
  static constexpr std::uint64_t mark = std::uint64_t{1} << 63;

  explicit long_text(std::string_view bytes) noexcept
      : text{bytes}, digest{hash_text(bytes) | mark} {}
  long_text(std::string_view bytes, std::uint64_t known) noexcept : text{bytes}, digest{known} {}

  [[nodiscard]] std::uint64_t hash() const noexcept { return mix(0, digest); }

  std::string_view text;
  std::uint64_t digest;
};

/// Short text is held in place. Longer text is its digest, and points into a `key_store`.
class text_key {
public:
  using hashes_itself = void;

  text_key() = default;
  explicit text_key(short_text text) noexcept : words_{text} {}
  /// At `kept` are the text's size, and then its bytes.
  text_key(const char* kept, std::uint64_t digest) noexcept
      : words_{std::bit_cast<std::uint64_t>(kept), digest} {}

  [[nodiscard]] bool is_short() const noexcept { return (words_.high & long_text::mark) == 0; }

  [[nodiscard]] std::string_view view() const noexcept {
    return is_short() ? std::string_view{reinterpret_cast<const char*>(&words_), words_.high >> 56}
                      : as_long().text;
  }

  [[nodiscard]] long_text as_long() const noexcept {
    const auto* kept = std::bit_cast<const char*>(words_.low);
    return {{kept + sizeof(std::size_t), short_text::load<std::size_t>(kept)}, words_.high};
  }

  [[nodiscard]] std::uint64_t hash() const noexcept {
    return mix(is_short() ? words_.low : 0, words_.high);
  }

  bool operator==(short_text text) const noexcept {
    return ((words_.low ^ text.low) | (words_.high ^ text.high)) == 0;
  }
  bool operator==(const long_text& text) const noexcept {
    return words_.high == text.digest && as_long().text == text.text;
  }
  bool operator==(const text_key& other) const noexcept {
    return *this == other.words_ || (!other.is_short() && *this == other.as_long());
  }

  /// The store of a long key sends its bytes.
  template <class Archive>
  void serialize(Archive& archive) {
    archive(words_.low, words_.high);
  }

private:
  short_text words_;
};

/// The form in which keys of type `K` are stored.
template <class K>
using stored_key = std::conditional_t<std::same_as<K, std::string>, text_key, K>;

/// What a caller may give for a key or a value of type `K`.
template <class Arg, class K>
concept stands_for = std::convertible_to<Arg, K> ||
                     (std::same_as<K, std::string> && std::convertible_to<Arg, std::string_view>);

/// Calls `use` with a probe for `key`: something that hashes and compares like the stored key, and
/// from which one can be made.
template <class K, class Arg, class Use>
[[gnu::always_inline]] inline void with_probe(Arg&& key, Use&& use) {
  if constexpr (std::same_as<K, std::string> && std::convertible_to<Arg, std::string_view>) {
    const std::string_view text = key;
    if (text.size() <= short_text::capacity) [[likely]] {
      use(short_text::pack(text));
    } else {
      use(long_text{text});
    }
  } else if constexpr (std::same_as<std::remove_cvref_t<Arg>, K>) {
    use(std::forward<Arg>(key));
  } else {
    with_probe<K>(static_cast<K>(std::forward<Arg>(key)), use);
  }
}

/// A stored key as the caller knows it.
template <class Stored>
[[nodiscard]] auto restore_key(Stored&& key) {
  if constexpr (std::same_as<std::remove_cvref_t<Stored>, text_key>) {
    return std::string{key.view()};
  } else {
    return std::forward<Stored>(key);
  }
}

} // namespace troupe::detail
