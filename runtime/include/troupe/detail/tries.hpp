#pragma once

// Trying an item again.

#include <troupe/detail/copyable.hpp>
#include <troupe/detail/invoke.hpp>
#include <troupe/retry.hpp>

namespace troupe::detail {

/// To be called while handling the exception of a failed try. Waits out the delay, and says
/// whether to go on.
bool pause_for_retry(const retry& policy, std::int64_t tries, const std::stop_token& stop);
[[noreturn]] void refuse_retries_without_copies();

template <class T, class Result, class Class, class... Rest>
void takes_const(Result (Class::*)(const T&, Rest...) const);
template <class T, class Result, class... Rest>
void takes_const(Result (*)(const T&, Rest...));

/// The function's signature shows that it cannot consume a `T`.
template <class Function, class T>
concept only_reads = requires { detail::takes_const<T>(&Function::operator()); } ||
                     requires(Function& fn) { detail::takes_const<T>(fn); };

/// The function takes an lvalue that cannot be copied. Asking about one that only seems copyable
/// would compile the copy.
template <class Function, class Item, class... Rest>
concept borrows =
    !takes<Function, Item, Rest...> || (!std::is_copy_constructible_v<std::remove_cvref_t<Item>> &&
                                        takes<Function, lvalue<Item>, Rest...>);

/// Calls `attempt` with `item` until it returns or the policy gives up. An item that the job
/// owns, and that the function could consume, is copied for each try.
template <class Function, class Item, class... Rest, class Attempt>
decltype(auto) with_retries(const retry& policy, const std::stop_token& stop, lvalue<Item> item,
                            Attempt attempt) {
  using value = std::remove_cvref_t<Item>;
  using passed = argument<Function, Item, Rest...>;
  constexpr bool at_risk =
      std::is_rvalue_reference_v<Item> && !only_reads<std::remove_cvref_t<Function>, value>;
  constexpr bool lends = at_risk && borrows<Function, Item, Rest...>;
  for (std::int64_t tries = 1;; ++tries) {
    if constexpr (at_risk && !copyable<value> && !lends) {
      refuse_retries_without_copies();
    }
    try {
      if constexpr (at_risk && copyable<value>) {
        value copy(std::as_const(item));
        return attempt(static_cast<passed>(copy));
      } else if constexpr (lends) {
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
