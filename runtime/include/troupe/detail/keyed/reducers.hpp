#pragma once

// The reducer tier: a pass whose items are partitions. A reducer has a `row`, and
// `reduce(partition, stop, out)` appends that partition's rows to a pile.

#include <troupe/detail/keyed/gathering.hpp>
#include <troupe/detail/keyed/grouping.hpp>
#include <troupe/detail/keyed/mappers.hpp>

namespace troupe::detail {

template <class Reducer, class Partition>
struct partition_function : with_function<Reducer> {
  pile<typename Reducer::row> operator()(const parcel<Partition>& item,
                                         const std::stop_token& stop) {
    pile<typename Reducer::row> out;
    this->fn.reduce(item.content, stop, out);
    return out;
  }
};

template <class Reducer, class Partition, class... Args>
inline constexpr bool stays<partition_function<Reducer, Partition>, Args...> = Reducer::may_stay;

/// Runs a reducer tier, and gives the rows in the order of their partitions.
template <class Place, class Partition, class Reducer>
auto reduce_partitions(passes& call, const Place& where, std::vector<parcel<Partition>> items,
                       Reducer reducer) {
  using kernel = map_kernel<partition_function<Reducer, Partition>, const parcel<Partition>&>;
  slot_sink<pile<typename Reducer::row>> sink{std::ssize(items)};
  pass{call, pass_over::partitions}.execute(where, std::as_const(items),
                                            kernel{{{std::move(reducer)}}}, sink);
  return gather(call, sink.take());
}

/// One row for each key: the key and its combined value, or the key alone.
template <class K, class V, class Function>
struct combine_reducer : combining<K, V, Function> {
  using row = std::conditional_t<std::same_as<V, nothing>, K, std::pair<K, V>>;

  void reduce(bucket_for<K, V>& rows, const std::stop_token& stop, pile<row>& out) {
    for (auto& each : combine_bucket(rows, this->combine(stop))) {
      out.append([&]() -> row {
        if constexpr (std::same_as<V, nothing>) {
          return restore_key(std::move(each.key));
        } else {
          return {restore_key(std::move(each.key)), std::move(each.value)};
        }
      });
    }
  }
};

/// Both passes of a keyed step whose values combine.
template <class K, class V, class Function, class Place, class Range, class Chain>
auto combine_by_key(passes& call, segment<Place, Range, Chain> rows, Function& fn) {
  const Place& where = rows.where;
  const combining<K, V, held<Place, Function>> folder{{fn}};
  return reduce_partitions(call, where, fold_rows(call, std::move(rows), folder).items(),
                           combine_reducer<K, V, held<Place, Function>>{folder});
}

/// A key's values are moved into the function, unless that wants an lvalue.
template <class Function, class K, class V>
using group_argument = std::conditional_t<callable<Function, const K&, std::vector<V>>,
                                          std::vector<V>&&, std::vector<V>&>;

/// One row for each key: the key, and what a function makes of it and all its values.
template <class K, class V, class Function>
struct group_reducer : with_function<Function> {
  using values = group_argument<Function, K, V>;
  using row = std::pair<K, std::remove_cvref_t<decltype(detail::call(
                               std::declval<Function&>(), std::stop_token{},
                               std::declval<const K&>(), std::declval<values>()))>>;
  static constexpr bool may_stay = predictable<Function, const K&, values>;

  void reduce(bucket_for<K, V>& part, const std::stop_token& stop, pile<row>& out) {
    grouping<stored_key<K>> keys{part.rows.size()};
    auto groups = keys.group(part);
    keys.drain([&](K&& key, std::size_t number) {
      leave_if_stopped(stop);
      typename row::second_type result =
          detail::call(this->fn, stop, std::as_const(key), static_cast<values>(groups[number]));
      out.append([&] { return row{std::move(key), std::move(result)}; });
    });
  }
};

/// Both passes of a keyed step that needs all values of a key at once.
template <class K, class V, class Function, class Place, class Range, class Chain>
auto reduce_groups(passes& call, segment<Place, Range, Chain> rows, Function& fn) {
  const Place& where = rows.where;
  return reduce_partitions(call, where,
                           fold_rows(call, std::move(rows), partitioning<K, V>{}).items(),
                           group_reducer<K, V, held<Place, Function>>{{fn}});
}

} // namespace troupe::detail
