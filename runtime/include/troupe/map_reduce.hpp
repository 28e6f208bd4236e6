#pragma once

#include <troupe/detail/keyed/reducers.hpp>

namespace troupe {
namespace detail {

template <class K, class V, class Row, class Item>
struct mapper_step {
  /// Lets a mapper's signature be tried before its true `emit` is known.
  struct discard {
    void operator()(auto&& /*probe*/, V&& /*value*/) const {}
  };

  static constexpr bool one_to_one = false;
  template <class Held>
  static constexpr bool may_stay =
      predictable<Held, std::conditional_t<std::same_as<Row, bool>, bool, Item>,
                  emitter<K, V, discard>&>;

  template <class Bound, class Given, class Emit>
  static void apply(Bound& mapper, const std::stop_token& stop, Given&& item, Emit& emit) {
    call_with_row<Row>(mapper, stop, std::forward<Given>(item), emit);
  }
};

template <class K, class V, class Place, class Range, class Mapper>
auto mapped(const Place& where, Range&& inputs, Mapper& mapper) {
  return segment_of(where, std::forward<Range>(inputs), pass_over::input)
      .template then<mapper_step<K, V, row_of<Range>, item_of<Place, Range>>>(mapper);
}

} // namespace detail

/// Calls `mapper(item, emit)` on every input, which may call `emit(key, value)` any number of
/// times, and then `reducer(key, std::vector<V>)` once for each key. Returns a
/// `std::vector<std::pair<K, result>>`. Neither keys nor values come in a set order, and all values
/// are held in memory. Blocks until all workers have stopped. Rethrows the first exception.
template <key K, std::move_constructible V, place Place, std::ranges::input_range Range,
          class Mapper, class Reducer>
  requires detail::callable<Reducer, const K&, detail::group_argument<Reducer, K, V>>
auto map_reduce(const Place& where, Range&& inputs, Mapper&& mapper, Reducer&& reducer,
                const options& opts = {}) {
  detail::passes call{opts};
  return detail::result_of_passes(call, [&] {
    return detail::reduce_groups<K, V>(
        call, detail::mapped<K, V>(where, std::forward<Range>(inputs), mapper), reducer);
  });
}

template <key K, std::move_constructible V, std::ranges::input_range Range, class Mapper,
          class Reducer>
  requires detail::callable<Reducer, const K&, detail::group_argument<Reducer, K, V>>
auto map_reduce(Range&& inputs, Mapper&& mapper, Reducer&& reducer, const options& opts = {}) {
  return troupe::map_reduce<K, V>(local{}, std::forward<Range>(inputs), mapper, reducer, opts);
}

/// Like `map_reduce`, for values that `combine(a, b)` joins two at a time, in any order. Mappers
/// combine as they go, so memory follows the number of keys, and a hot key is no bottleneck.
/// For a `std::string` key `emit` takes a `std::string_view`, and copies it only if it is new.
template <key K, std::movable V, place Place, std::ranges::input_range Range, class Mapper,
          class Combine>
std::vector<std::pair<K, V>> map_combine(const Place& where, Range&& inputs, Mapper&& mapper,
                                         Combine&& combine, const options& opts = {}) {
  detail::passes call{opts};
  return detail::result_of_passes(call, [&] {
    return detail::combine_by_key<K, V>(
        call, detail::mapped<K, V>(where, std::forward<Range>(inputs), mapper), combine);
  });
}

template <key K, std::movable V, std::ranges::input_range Range, class Mapper, class Combine>
std::vector<std::pair<K, V>> map_combine(Range&& inputs, Mapper&& mapper, Combine&& combine,
                                         const options& opts = {}) {
  return troupe::map_combine<K, V>(local{}, std::forward<Range>(inputs), mapper, combine, opts);
}

} // namespace troupe
