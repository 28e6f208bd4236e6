#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <exception>
#include <functional>

namespace troupe {

/// A length of time. Every `std::chrono` duration converts to it.
using seconds = std::chrono::duration<double>;

/// Says whether an error is worth another try. An empty one always says yes.
class error_test {
public:
  error_test() = default;
  error_test(std::nullptr_t) {}

  /// From a predicate on a `std::exception_ptr` or on a `const std::exception&`.
  template <class Test>
    requires std::predicate<Test&, const std::exception_ptr&> ||
             std::predicate<Test&, const std::exception&>
  error_test(Test test) {
    if constexpr (std::predicate<Test&, const std::exception_ptr&>) {
      on_pointer_ = std::move(test);
    } else {
      on_exception_ = std::move(test);
    }
  }

  explicit operator bool() const noexcept { return on_pointer_ || on_exception_; }
  bool operator()(const std::exception_ptr& error) const;

private:
  std::function<bool(const std::exception_ptr&)> on_pointer_;
  std::function<bool(const std::exception&)> on_exception_;
};

/// How often, on which errors and after what pause an item is tried again.
struct retry {
  /// Tries after the first.
  std::int64_t count = 0;
  error_test when = {};
  seconds delay = {};
};

/// A `retry`, or just its count.
struct retry_policy : retry {
  retry_policy(std::int64_t tries = 0, error_test test = {}, seconds pause = {})
      : retry{tries, std::move(test), pause} {}
  retry_policy(retry whole) : retry{std::move(whole)} {}
};

} // namespace troupe
