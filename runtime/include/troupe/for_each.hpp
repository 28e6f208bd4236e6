#pragma once

#include <troupe/detail/execute.hpp>

namespace troupe {
namespace detail {

/// The range that `for_each_batch` hands its function.
template <class Range>
using batch_of =
    decltype(std::declval<input_for<Range>&>().slice(std::declval<actors::block&>(), 0, 0))&&;

template <yield Kind, class Item, class Place, class Range, class Function>
void visit_all(const Place& where, Range&& inputs, Function& fn, const options& opts) {
  no_sink sink;
  item_kernel<held<Place, Function>, Item, Kind, void> kernel{fn};
  if constexpr (in_some_field<is_bit, std::ranges::range_reference_t<Range>>) {
    options alone = opts; // Neighbouring bits share a word, which only one thread may write.
    alone.workers = std::min<count_t>(opts.workers.value_or(1), 1);
    execute(where, std::forward<Range>(inputs), std::move(kernel), sink, alone);
  } else {
    execute(where, std::forward<Range>(inputs), std::move(kernel), sink, opts);
  }
}

} // namespace detail

/// Calls `fn` on every input, in no set order. A container's items may be changed in place.
/// Blocks until all workers have stopped. Rethrows the first exception.
template <place Place, std::ranges::input_range Range,
          accepts<detail::item_of<Place, Range>> Function>
void for_each(const Place& where, Range&& inputs, Function&& fn, const options& opts = {}) {
  detail::visit_all<detail::yield::nothing, detail::item_of<Place, Range>>(
      where, std::forward<Range>(inputs), fn, opts);
}

template <std::ranges::input_range Range, accepts<detail::item_of<local, Range>> Function>
void for_each(Range&& inputs, Function&& fn, const options& opts = {}) {
  troupe::for_each(local{}, std::forward<Range>(inputs), fn, opts);
}

/// Like `for_each`, but `fn` gets neighbouring items as one random-access range: a `std::span`
/// where they are contiguous. It holds about 20 µs of work, or `opts.batch` items.
template <std::ranges::input_range Range, accepts<detail::batch_of<Range>> Function>
void for_each_batch(Range&& inputs, Function&& fn, const options& opts = {}) {
  detail::visit_all<detail::yield::nothing_per_strip, detail::batch_of<Range>>(
      local{}, std::forward<Range>(inputs), fn, opts);
}

} // namespace troupe
