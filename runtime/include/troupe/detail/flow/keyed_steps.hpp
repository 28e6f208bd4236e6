#pragma once

// The steps that need all their input. Each is called with a reader for every input.

#include <troupe/detail/flow/row_steps.hpp>
#include <troupe/detail/keyed/long_sides.hpp>
#include <troupe/detail/keyed/sorting.hpp>

namespace troupe::detail {

template <key K, class V, class Function>
struct reduce_by_key_step {
  using row = std::pair<K, V>;
  static constexpr const char* name = "reduce_by_key";

  template <class Place, class Reader>
  std::vector<row> operator()(passes& call, const Place& /*where*/, Reader input) {
    return input.feed([&](auto rows) {
      return combine_by_key<K, V>(call, std::move(rows).template then<split_step>(), fn);
    });
  }

  Function fn;
};

template <key K, class V>
struct group_by_key_step {
  using row = std::pair<K, std::vector<V>>;
  static constexpr const char* name = "group_by_key";

  struct whole_group {
    std::vector<V> operator()(const K& /*key*/, std::vector<V> values) const { return values; }
  } fn;

  template <class Place, class Reader>
  std::vector<row> operator()(passes& call, const Place& /*where*/, Reader input) {
    return input.feed([&](auto rows) {
      return reduce_groups<K, V>(call, std::move(rows).template then<split_step>(), fn);
    });
  }
};

template <key K>
struct distinct_step {
  using row = K;
  static constexpr const char* name = "distinct";

  struct keep_first {
    void operator()(nothing& /*first*/, nothing /*again*/) const {}
  } fn;

  template <class Place, class Reader>
  std::vector<row> operator()(passes& call, const Place& /*where*/, Reader input) {
    return input.feed([&](auto rows) {
      return combine_by_key<K, nothing>(call, std::move(rows).template then<as_key_step>(), fn);
    });
  }
};

template <class Row, class Less>
struct sort_step {
  using row = Row;
  static constexpr const char* name = "sort";

  template <class Place, class Reader>
  std::vector<row> operator()(passes& call, const Place& where, Reader input) {
    return sort_rows(call, where, input.collect(), less);
  }

  Less less;
};

template <class K, class L, class R>
using both_sides = two_sides<bucket_for<K, L>, bucket_for<K, R>>;

template <class K, class L, class R, bool KeepLeft, bool KeepRight>
struct join_reducer : nothing {
  static_assert(copyable<L> && copyable<R>,
                "troupe: a join copies values for each pairing; cogroup takes move-only ones");

  using row = std::tuple<K, join_side<L, KeepRight>, join_side<R, KeepLeft>>;
  static constexpr const char* name =
      KeepLeft ? (KeepRight ? "outer_join" : "left_join") : (KeepRight ? "right_join" : "join");
  static constexpr bool may_stay = true;

  /// A side may be copied only if its rows without a partner are dropped.
  static void balance(std::vector<parcel<both_sides<K, L, R>>>& parts) {
    using sides = both_sides<K, L, R>;
    if constexpr (!KeepRight) {
      cut_long_sides(parts, &sides::left, &sides::right);
    }
    if constexpr (!KeepLeft) {
      cut_long_sides(parts, &sides::right, &sides::left);
    }
  }

  void reduce(both_sides<K, L, R>& sides, const std::stop_token& stop, pile<row>& out) {
    join_partition<KeepLeft, KeepRight>(sides, stop, [&]<class... Fields>(Fields&&... fields) {
      out.append([&] { return row{std::forward<Fields>(fields)...}; });
    });
  }
};

template <bool KeepLeft, bool KeepRight>
struct join_kind {
  template <class K, class L, class R>
  using reducer = join_reducer<K, L, R, KeepLeft, KeepRight>;
};

template <class K, class L, class R>
struct cogroup_reducer : nothing {
  using row = std::tuple<K, std::vector<L>, std::vector<R>>;
  static constexpr const char* name = "cogroup";
  static constexpr bool may_stay = true;

  void reduce(both_sides<K, L, R>& sides, const std::stop_token& /*stop*/, pile<row>& out) {
    grouping<stored_key<K>> keys{std::max(sides.left.rows.size(), sides.right.rows.size())};
    auto left = keys.group(sides.left);
    auto right = keys.group(sides.right);
    left.resize(right.size());
    keys.drain([&](K&& key, std::size_t at) {
      out.append([&] { return row{std::move(key), std::move(left[at]), std::move(right[at])}; });
    });
  }
};

template <key K, class L, class R, class Reducer>
struct two_sided_step {
  using row = typename Reducer::row;
  static constexpr const char* name = Reducer::name;

  template <class Place, class Left, class Right>
  std::vector<row> operator()(passes& call, const Place& where, Left left, Right right) {
    partitions<bucket_for<K, L>> lefts;
    partitions<bucket_for<K, R>> rights;
    const passes::task sides[] = {[&] { lefts = partition<L>(call, left); },
                                  [&] { rights = partition<R>(call, right); }};
    if (left.urgent() || right.urgent()) {
      call.together(sides);
    } else {
      sides[0]();
      sides[1]();
    }
    auto parts = pair_up(lefts, rights);
    if constexpr (requires { Reducer::balance(parts); }) {
      Reducer::balance(parts);
    }
    return reduce_partitions(call, where, std::move(parts), Reducer{});
  }

  template <class V, class Reader>
  static partitions<bucket_for<K, V>> partition(passes& call, Reader input) {
    return input.feed([&](auto rows) {
      return fold_rows(call, std::move(rows).template then<split_step>(), partitioning<K, V>{});
    });
  }
};

} // namespace troupe::detail
