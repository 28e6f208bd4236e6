#pragma once

// `std::is_copy_constructible` says yes for any container, and so for any struct that holds one.

#include <concepts>
#include <tuple>
#include <utility>

namespace troupe::detail {

/// Whether `Leaf` holds for the type and for all that its containers, pairs and tuples hold.
template <template <class> class Leaf, class T>
inline constexpr bool throughout = [] {
  if constexpr (requires {
                  requires !std::same_as<typename T::value_type, T> &&
                               !std::is_void_v<typename T::value_type>;
                }) {
    return Leaf<T>::value && throughout<Leaf, std::remove_cv_t<typename T::value_type>>;
  } else {
    return Leaf<T>::value;
  }
}();
template <template <class> class Leaf, class... Ts>
inline constexpr bool throughout<Leaf, std::tuple<Ts...>> =
    (throughout<Leaf, std::remove_cv_t<Ts>> && ...);
template <template <class> class Leaf, class A, class B>
inline constexpr bool throughout<Leaf, std::pair<A, B>> = throughout<Leaf, std::tuple<A, B>>;

/// Three things to initialise a field from, by which its type shows.
struct any_field {
  template <class T>
  operator T() const;
};
struct move_only_field {
  template <class T>
    requires(!throughout<std::is_copy_constructible, T>)
  operator T() const;
};
struct no_field {};

template <class T, class... Fields>
concept starts_with = requires { T{Fields{}...}; };

/// Whether an aggregate has a move-only field, of the first 16, after `Before`.
template <class T, class... Before>
consteval bool has_move_only_field() {
  if constexpr (sizeof...(Before) == 16 || !starts_with<T, Before..., any_field>) {
    return false;
  } else {
    return (starts_with<T, Before..., move_only_field> && !starts_with<T, Before..., no_field>) ||
           has_move_only_field<T, Before..., any_field>();
  }
}

template <class T>
struct copies_its_fields : std::is_copy_constructible<T> {};
template <class T>
  requires(std::is_aggregate_v<T> && std::is_copy_constructible_v<T> &&
           !std::is_trivially_copy_constructible_v<T>)
struct copies_its_fields<T> : std::bool_constant<!has_move_only_field<T>()> {};

/// Whether copying a `T` would compile, as far as can be seen from outside.
template <class T>
inline constexpr bool copyable = throughout<copies_its_fields, T>;

} // namespace troupe::detail
