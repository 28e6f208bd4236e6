#pragma once

// Rows in bulk: the unit in which keyed work stores them, and sends them between nodes.

#include <troupe/detail/keyed/memory.hpp>
#include <troupe/detail/keyed/text_key.hpp>
#include <troupe/detail/place.hpp>

#include <algorithm>
#include <memory>

namespace troupe::detail {

/// The value of a row that is only a key.
struct nothing {
  template <class Archive>
  void serialize(Archive& /*archive*/) {}
};

/// A stored key and its value.
template <class K, class V>
struct entry {
  using is_entry = void;

  K key;
  V value;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(key, value);
  }
};

/// Whether a row is nothing but its bytes, so that it can travel as them.
template <class T>
[[nodiscard]] bool is_plain(const T& row) noexcept {
  if constexpr (std::same_as<T, text_key>) {
    return row.is_short();
  } else if constexpr (requires { typename T::is_entry; }) {
    return is_plain(row.key) && is_plain(row.value);
  } else if constexpr (is_tuple<T>) {
    return std::apply([](const auto&... part) { return (is_plain(part) && ...); }, row);
  } else {
    return std::is_arithmetic_v<T> || std::is_enum_v<T> || std::same_as<T, nothing>;
  }
}

/// Whether moving a `T` about costs no more than its few bytes.
template <class T>
inline constexpr bool is_cheap = std::is_trivially_copy_constructible_v<T> &&
                                 std::is_trivially_destructible_v<T> && sizeof(T) <= 32;

/// A run of rows with a fixed capacity.
template <class T>
class block {
public:
  /// How many rows fit a block of the pool.
  static constexpr std::size_t pooled_rows =
      std::max<std::size_t>(1, pooled_block_bytes / sizeof(T));

  block() = default;
  explicit block(std::size_t capacity)
      : first_{static_cast<T*>(allocate_block(bytes(capacity), alignof(T)))}, last_{first_},
        limit_{first_ + capacity} {}
  block(block&& other) noexcept { swap(other); }
  block& operator=(block&& other) noexcept {
    block{std::move(other)}.swap(*this);
    return *this;
  }
  ~block() {
    if (first_ != nullptr) {
      clear();
      free_block(first_, bytes(capacity()), alignof(T));
    }
  }

  [[nodiscard]] T* begin() const noexcept { return first_; }
  [[nodiscard]] T* end() const noexcept { return last_; }
  [[nodiscard]] std::size_t size() const noexcept { return last_ - first_; }
  [[nodiscard]] std::size_t capacity() const noexcept { return limit_ - first_; }
  [[nodiscard]] bool empty() const noexcept { return last_ == first_; }
  [[nodiscard]] bool full() const noexcept { return last_ == limit_; }

  /// Appends what `make` returns, without moving it. The block must not be full.
  template <class Make>
  void append(Make&& make) {
    T* const row = last_;
    ::new (static_cast<void*>(row)) T(make());
    last_ = row + 1;
  }

  void clear() noexcept { std::destroy(first_, std::exchange(last_, first_)); }

  template <class Archive>
  void save(Archive& archive) const {
    const bool plain = std::all_of(first_, last_, is_plain<T>);
    archive(static_cast<std::uint32_t>(size()), plain);
    transfer(archive, plain);
  }

  template <class Archive>
  void load(Archive& archive) {
    std::uint32_t rows = 0;
    bool plain = false;
    archive(rows, plain);
    *this = rows == 0 ? block{} : block{rows};
    last_ = std::uninitialized_value_construct_n(first_, rows);
    transfer(archive, plain);
  }

private:
  static std::size_t bytes(std::size_t capacity) noexcept {
    return capacity == pooled_rows ? std::max(pooled_block_bytes, sizeof(T)) : capacity * sizeof(T);
  }

  void swap(block& other) noexcept {
    std::swap(first_, other.first_);
    std::swap(last_, other.last_);
    std::swap(limit_, other.limit_);
  }

  template <class Archive>
  void transfer(Archive& archive, bool plain) const {
    if (!plain) {
      std::for_each(first_, last_, [&](T& row) { archive(row); });
    } else if (!empty()) {
      serialize_bytes(archive, static_cast<void*>(first_), size() * sizeof(T));
    }
  }

  T* first_ = nullptr;
  T* last_ = nullptr;
  T* limit_ = nullptr;
};

} // namespace troupe::detail
