#pragma once

// Hashing for keyed work. A key hashes alike in every process of one build, so that nodes agree on
// its partition.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace troupe::detail {

/// Mixes two words so that each bit of the result depends on every bit of both.
[[nodiscard]] inline std::uint64_t mix(std::uint64_t a, std::uint64_t b = 0) noexcept {
  const auto fold = [](std::uint64_t x) {
    __extension__ using wide = unsigned __int128;
    const wide product = static_cast<wide>(x) * 0x9e3779b97f4a7c15;
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
  };
  return fold(fold(a) ^ b); // One round leaves patterns in keys with a common stride.
}

[[nodiscard]] std::uint64_t hash_text(std::string_view text) noexcept;

template <class T>
inline constexpr bool is_tuple = false;
template <class A, class B>
inline constexpr bool is_tuple<std::pair<A, B>> = true;
template <class... Ts>
inline constexpr bool is_tuple<std::tuple<Ts...>> = true;

template <class K>
inline constexpr bool is_key = requires(const K& key) {
  { key == key } -> std::convertible_to<bool>;
  { std::hash<K>{}(key) } -> std::convertible_to<std::size_t>;
};
template <class... Ts>
inline constexpr bool is_key<std::tuple<Ts...>> = (is_key<std::remove_cv_t<Ts>> && ...);
template <class A, class B>
inline constexpr bool is_key<std::pair<A, B>> = is_key<std::tuple<A, B>>;

/// The hash of a key, well spread in all 64 bits even where `std::hash` is the identity.
template <class K>
[[nodiscard]] std::uint64_t hash_key(const K& key) {
  if constexpr (requires { typename K::hashes_itself; }) {
    return key.hash();
  } else if constexpr (std::same_as<K, std::string> || std::same_as<K, std::string_view>) {
    return hash_text(key);
  } else if constexpr (is_tuple<K>) {
    std::uint64_t hash = 0;
    std::apply([&](const auto&... part) { ((hash = mix(hash_key(part), hash)), ...); }, key);
    return hash;
  } else {
    return mix(std::hash<K>{}(key));
  }
}

} // namespace troupe::detail

namespace troupe {

/// A type with `==` and `std::hash`, or a pair or tuple of such types.
template <class K>
concept key = std::move_constructible<K> && detail::is_key<K>;

} // namespace troupe
