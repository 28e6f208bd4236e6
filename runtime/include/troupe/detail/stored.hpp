#pragma once

#include <type_traits>

namespace troupe::detail {

/// A `bool` that a `std::vector` keeps in a byte of its own.
struct flag {
  bool value = false;

  flag() = default;
  flag(bool set) noexcept : value{set} {}
  operator bool() const noexcept { return value; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(value);
  }
};

/// The element type of a vector that holds real `T`s.
template <class T>
using stored = std::conditional_t<std::is_same_v<T, bool>, flag, T>;

template <class T>
T& unwrap(T& element) noexcept {
  return element;
}
inline bool& unwrap(flag& element) noexcept {
  return element.value;
}

} // namespace troupe::detail
