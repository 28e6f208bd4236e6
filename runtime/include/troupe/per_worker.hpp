#pragma once

#include <troupe/detail/place.hpp>

#include <utility>

namespace troupe {

/// What `per_worker` returns.
template <class Init, class Function>
struct per_worker_function {
  using state = std::invoke_result_t<Init&>;
  using function = Function;

  [[no_unique_address]] Init init;
  [[no_unique_address]] Function fn;

  template <class Archive>
  void serialize(Archive& archive) {
    detail::serialize_function(archive, init);
    detail::serialize_function(archive, fn);
  }
};

/// Makes a function for any call but `aggregate` out of `fn(state, item)`. Each worker calls
/// `init()` before its first item, and destroys the state on the same thread before the call
/// returns. The state need not be movable.
template <std::invocable Init, class Function>
[[nodiscard]] per_worker_function<Init, Function> per_worker(Init init, Function fn) {
  return {std::move(init), std::move(fn)};
}

} // namespace troupe
