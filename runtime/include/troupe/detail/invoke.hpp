#pragma once

// How the caller's functions are called: with or without a stop token and a worker's state.

#include <troupe/per_worker.hpp>

#include <functional>
#include <stop_token>

namespace troupe::detail {

template <class Function>
inline constexpr bool is_per_worker = false;
template <class Init, class Function>
inline constexpr bool is_per_worker<per_worker_function<Init, Function>> = true;

template <class Function, class... Args>
concept callable = std::is_invocable_v<Function&, Args...> ||
                   std::is_invocable_v<Function&, Args..., const std::stop_token&>;

/// Calls `fn(args...)`, or `fn(args..., stop)` if that is what it takes.
template <class Function, class... Args>
decltype(auto) call(Function& fn, const std::stop_token& stop, Args&&... args) {
  if constexpr (std::is_invocable_v<Function&, Args...>) {
    return std::invoke(fn, std::forward<Args>(args)...);
  } else {
    return std::invoke(fn, std::forward<Args>(args)..., stop);
  }
}

/// One worker's use of a function.
template <class Function>
class bound {
public:
  explicit bound(Function& fn) : fn_{fn} {}

  template <class... Args>
    requires callable<Function, Args...>
  decltype(auto) operator()(const std::stop_token& stop, Args&&... args) {
    return detail::call(fn_, stop, std::forward<Args>(args)...);
  }

private:
  Function& fn_;
};

template <class Function>
  requires is_per_worker<std::remove_const_t<Function>>
class bound<Function> {
  using state = typename Function::state;

public:
  explicit bound(Function& both) : both_{both}, state_(std::invoke(both.init)) {}

  template <class... Args>
    requires callable<typename Function::function, state&, Args...>
  decltype(auto) operator()(const std::stop_token& stop, Args&&... args) {
    return detail::call(both_.fn, stop, state_, std::forward<Args>(args)...);
  }

private:
  Function& both_;
  state state_;
};

template <class Function>
using bound_t = bound<std::remove_reference_t<Function>>;

template <class Function, class... Args>
inline constexpr bool takes =
    std::is_invocable_v<bound_t<Function>&, const std::stop_token&, Args...>;

template <class Item>
using lvalue = std::remove_reference_t<Item>&;

/// An item that the job owns is moved into the function, unless that wants an lvalue.
template <class Function, class Item, class... Rest>
using argument = std::conditional_t<takes<Function, Item, Rest...>, Item, lvalue<Item>>;

template <class Function, class Item, class... Rest>
using result_of =
    std::remove_cvref_t<std::invoke_result_t<bound_t<Function>&, const std::stop_token&,
                                             argument<Function, Item, Rest...>, Rest...>>;

/// Whether earlier calls of the same type say anything about the next one. They do not for
/// pointers and type-erased functions, nor for those that expect to wait for a stop.
template <class Function, class... Args>
concept predictable =
    std::is_class_v<std::remove_cvref_t<Function>> &&
    std::same_as<std::unwrap_ref_decay_t<Function>, std::remove_cvref_t<Function>> &&
    !requires { typename std::remove_cvref_t<Function>::result_type; } &&
    std::is_invocable_v<Function&, Args...>;

/// Whether a small job of this function may stay on the calling thread. Those of our functions that
/// wrap the caller's answer for what they wrap.
template <class Function, class... Args>
inline constexpr bool stays = predictable<Function, Args...>;

} // namespace troupe::detail

namespace troupe {

/// `Function` can be called with an `Item`, with or without a `std::stop_token` after it.
template <class Function, class Item>
concept accepts = detail::takes<Function, detail::argument<Function, Item>>;

/// It also returns something that can be moved.
template <class Function, class Item>
concept returns_a_value_for =
    accepts<Function, Item> && std::is_move_constructible_v<detail::result_of<Function, Item>>;

} // namespace troupe
