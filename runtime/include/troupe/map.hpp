#pragma once

#include <troupe/detail/execute.hpp>
#include <troupe/detail/vector_sinks.hpp>

namespace troupe {
namespace detail {

template <class Place, class Range, class Kernel>
std::vector<typename Kernel::result> collect(const Place& where, Range&& inputs, Kernel kernel,
                                             const options& opts) {
  using result = typename Kernel::result;
  auto sink = [&] {
    if constexpr (input_for<Range>::supply == actors::supply::indexed) {
      return slot_sink<result>{static_cast<count_t>(std::ranges::size(inputs))};
    } else {
      return gather_sink<result>{};
    }
  }();
  execute(where, std::forward<Range>(inputs), std::move(kernel), sink, opts);
  return sink.take();
}

} // namespace detail

/// Applies `fn` to every input and returns the results in input order.
/// Blocks until all workers have stopped. Rethrows the first exception.
template <place Place, std::ranges::input_range Range,
          returns_a_value_for<detail::item_of<Place, Range>> Function>
auto map(const Place& where, Range&& inputs, Function&& fn, const options& opts = {}) {
  using kernel = detail::map_kernel<detail::held<Place, Function>, detail::item_of<Place, Range>>;
  return detail::collect(where, std::forward<Range>(inputs), kernel{fn}, opts);
}

template <std::ranges::input_range Range,
          returns_a_value_for<detail::item_of<local, Range>> Function>
auto map(Range&& inputs, Function&& fn, const options& opts = {}) {
  return troupe::map(local{}, std::forward<Range>(inputs), fn, opts);
}

/// Like `map`, but an exception from `fn` stops nothing: each input gets an `outcome`.
template <place Place, std::ranges::input_range Range,
          accepts<detail::item_of<Place, Range>> Function>
auto try_map(const Place& where, Range&& inputs, Function&& fn, const options& opts = {}) {
  using kernel = detail::try_kernel<detail::held<Place, Function>, detail::item_of<Place, Range>>;
  return detail::collect(where, std::forward<Range>(inputs), kernel{fn}, opts);
}

template <std::ranges::input_range Range, accepts<detail::item_of<local, Range>> Function>
auto try_map(Range&& inputs, Function&& fn, const options& opts = {}) {
  return troupe::try_map(local{}, std::forward<Range>(inputs), fn, opts);
}

} // namespace troupe
