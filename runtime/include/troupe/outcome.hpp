#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <type_traits>
#include <utility>

namespace troupe {

/// What became of one item of `try_map` or `try_stream`: a value or an exception.
template <class T>
class outcome;

template <>
class outcome<void> {
public:
  explicit outcome(std::int64_t index, std::exception_ptr error = nullptr) noexcept
      : index_{index}, error_{std::move(error)} {}

  /// The item's place in the input, from 0.
  [[nodiscard]] std::int64_t index() const noexcept { return index_; }
  [[nodiscard]] bool has_value() const noexcept { return !error_; }
  explicit operator bool() const noexcept { return has_value(); }
  /// Null if there is a value.
  [[nodiscard]] const std::exception_ptr& error() const noexcept { return error_; }
  /// Rethrows the exception, if there is one.
  void value() const {
    if (error_) {
      std::rethrow_exception(error_);
    }
  }

private:
  std::int64_t index_;
  std::exception_ptr error_;
};

template <class T>
class outcome : outcome<void> {
  using base = outcome<void>;

public:
  outcome(std::int64_t index, std::exception_ptr error) noexcept : base{index, std::move(error)} {}
  outcome(std::int64_t index, std::in_place_t /*tag*/, T value)
      : base{index}, value_{std::in_place, std::move(value)} {}

  using base::error;
  using base::has_value;
  using base::index;
  using base::operator bool;

  /// The value. Rethrows the exception if there is none.
  T& value() & { return base::value(), *value_; }
  const T& value() const& { return base::value(), *value_; }
  T&& value() && { return std::move(value()); }

private:
  std::optional<T> value_;
};

} // namespace troupe
