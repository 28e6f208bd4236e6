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
  K key;
  [[no_unique_address]] V value;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(key, value);
  }
};

/// Whether a row is nothing but its bytes, so that it can travel as them.
template <class T>
inline constexpr bool is_plain = std::is_arithmetic_v<T> || std::is_enum_v<T> ||
                                 std::same_as<T, nothing> || std::same_as<T, text_key>;
template <class... Ts>
inline constexpr bool is_plain<std::tuple<Ts...>> = (is_plain<Ts> && ...);
template <class A, class B>
inline constexpr bool is_plain<std::pair<A, B>> = is_plain<A> && is_plain<B>;
template <class K, class V>
inline constexpr bool is_plain<entry<K, V>> = is_plain<K> && is_plain<V>;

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

  /// The first blocks of a list are small, so that a job with few rows takes little memory.
  [[nodiscard]] static std::size_t capacity_after(std::size_t last) noexcept {
    const std::size_t wanted = std::max({std::size_t{2}, 256 / sizeof(T), last * 8});
    return wanted < pooled_rows / 2 ? wanted : pooled_rows;
  }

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

  /// Appends `rows` rows that are not initialised, and returns the first. They must fit.
  T* extend(std::size_t rows) noexcept
    requires std::is_trivial_v<T>
  {
    return std::exchange(last_, last_ + rows);
  }

  /// Appends value-initialised rows until the block is full.
  void fill() {
    std::uninitialized_value_construct(last_, limit_);
    last_ = limit_;
  }

  void clear() noexcept { std::destroy(first_, std::exchange(last_, first_)); }

  template <class Archive>
  void save(Archive& archive) const {
    archive(std::uint64_t{size()});
    transfer(archive);
  }

  template <class Archive>
  void load(Archive& archive) {
    std::uint64_t rows = 0;
    archive(rows);
    *this = rows == 0 ? block{} : block{rows};
    fill();
    transfer(archive);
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
  void transfer(Archive& archive) const {
    if constexpr (!is_plain<T>) {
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
