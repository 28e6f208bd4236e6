#pragma once

// Trying an item again.

#include <troupe/detail/invoke.hpp>
#include <troupe/retry.hpp>

#include <tuple>

namespace troupe::detail {

/// To be called while handling the exception of a failed try. Waits out the delay, and says
/// whether to go on.
bool pause_for_retry(const retry& policy, std::int64_t tries, const std::stop_token& stop);
[[noreturn]] void refuse_retries_without_copies();

/// `std::is_copy_constructible`, which says yes for any container, with a look inside.
template <class T>
inline constexpr bool copyable = [] {
  if constexpr (requires { requires !std::same_as<typename T::value_type, T>; }) {
    return std::is_copy_constructible_v<T> && copyable<std::remove_cv_t<typename T::value_type>>;
  } else {
    return std::is_copy_constructible_v<T>;
  }
}();
template <class... Ts>
inline constexpr bool copyable<std::tuple<Ts...>> = (copyable<std::remove_cv_t<Ts>> && ...);
template <class A, class B>
inline constexpr bool copyable<std::pair<A, B>> = copyable<std::tuple<A, B>>;

template <class T, class Result, class Class, class... Rest>
void takes_const(Result (Class::*)(const T&, Rest...) const);
template <class T, class Result, class... Rest>
void takes_const(Result (*)(const T&, Rest...));

/// The function's signature shows that it cannot consume a `T`.
template <class Function, class T>
concept only_reads = requires { detail::takes_const<T>(&Function::operator()); } ||
                     requires(Function& fn) { detail::takes_const<T>(fn); };

/// Calls `attempt` with `item` until it returns or the policy gives up. An item that the job
/// owns, and that the function could consume, is copied for each try.
template <class Function, class Item, class... Rest, class Attempt>
decltype(auto) with_retries(const retry& policy, const std::stop_token& stop, lvalue<Item> item,
                            Attempt attempt) {
  using value = std::remove_cvref_t<Item>;
  using passed = argument<Function, Item, Rest...>;
  constexpr bool at_risk =
      std::is_rvalue_reference_v<Item> && !only_reads<std::remove_cvref_t<Function>, value>;
  for (std::int64_t tries = 1;; ++tries) {
    if constexpr (at_risk && !copyable<value> && !takes<Function, lvalue<Item>, Rest...>) {
      refuse_retries_without_copies();
    }
    try {
      if constexpr (at_risk && copyable<value>) {
        value copy(std::as_const(item));
        return attempt(static_cast<passed>(copy));
      } else if constexpr (at_risk && takes<Function, lvalue<Item>, Rest...>) {
        return attempt(item);
      } else {
        return attempt(static_cast<passed>(item));
      }
    } catch (...) {
      if (!pause_for_retry(policy, tries, stop)) {
        throw;
      }
    }
  }
}

} // namespace troupe::detail
