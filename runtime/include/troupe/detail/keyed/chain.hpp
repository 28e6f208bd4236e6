#pragma once

// A chain turns an item into rows: steps fused into one inlined call. Each worker makes a `hand`
// from it, and `hand(stop, item, emit)` calls `emit` with every row.

#include <troupe/detail/keyed/block.hpp>
#include <troupe/detail/keyed/passes.hpp>

namespace troupe::detail {

/// A row as it is kept: a map's `pair<const K, V>` can be neither assigned nor sorted.
template <class T>
struct kept_row {
  using type = T;
};
template <class K, class V>
struct kept_row<std::pair<const K, V>> {
  using type = std::pair<K, V>;
};
template <class... Fields>
struct kept_row<std::tuple<Fields...>> {
  using type = std::tuple<typename kept_row<Fields>::type...>;
};
template <class Range>
using row_of = typename kept_row<value_in<Range>>::type;

/// Hands a range's element on. That of a `vector<bool>` is only a stand-in.
template <class Row, class Element, class Emit>
auto emit_element(Element&& element, Emit& emit) {
  if constexpr (std::same_as<Row, bool>) {
    return emit(static_cast<bool>(element));
  } else {
    return emit(std::forward<Element>(element));
  }
}

/// For loops inside one item. The job has its error by now, so nobody sees this one.
inline void leave_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) [[unlikely]] {
    throw cancelled{};
  }
}

/// The chain of no steps: each item is a row.
template <class Row>
struct each_item : nothing {
  /// Each item gives one row, and the hand returns what `emit` does.
  static constexpr bool one_to_one = true;
  static constexpr bool may_stay = true;

  struct hand {
    explicit hand(each_item& /*chain*/) {}

    template <class Item, class Emit>
    auto operator()(const std::stop_token& /*stop*/, Item&& item, Emit&& emit) {
      return emit_element<Row>(std::forward<Item>(item), emit);
    }
  };
};

/// The chain `Before`, and then `Step::apply` with a function of the caller's.
template <class Before, class Step, class Function>
struct chain {
  static constexpr bool one_to_one = Before::one_to_one && Step::one_to_one;
  static constexpr bool may_stay = requires {
    requires Before::may_stay &&
                 (std::same_as<Function, nothing> || Step::template may_stay<Function>);
  };

  Before before;
  Function fn;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(before);
    serialize_function(archive, fn);
  }

  class hand {
  public:
    explicit hand(chain& steps) : before_{steps.before}, fn_{steps.fn} {}

    template <class Item, class Emit>
    auto operator()(const std::stop_token& stop, Item&& item, Emit&& emit) {
      return before_(stop, std::forward<Item>(item), [&]<class Row>(Row&& row) {
        return Step::apply(fn_, stop, std::forward<Row>(row), emit);
      });
    }

  private:
    typename Before::hand before_;
    bound_t<Function> fn_;
  };
};

/// Calls a worker's function with a row, or with a copy if it wants one of its own.
template <class Row, class Bound, class Given, class... Rest>
decltype(auto) call_with_row(Bound& fn, const std::stop_token& stop, Given&& row, Rest&... rest) {
  if constexpr (std::is_invocable_v<Bound&, const std::stop_token&, Given, Rest&...>) {
    return fn(stop, std::forward<Given>(row), rest...);
  } else if constexpr (std::is_invocable_v<Bound&, const std::stop_token&, Given&, Rest&...>) {
    return fn(stop, row, rest...);
  } else {
    constexpr bool wants_lvalue =
        std::is_invocable_v<Bound&, const std::stop_token&, Row&, Rest&...>;
    return [&](Row copy) {
      return fn(stop, static_cast<std::conditional_t<wants_lvalue, Row&, Row&&>>(copy), rest...);
    }(row);
  }
}

/// What one pass reads: items, and the chain that makes rows of them in `Place`.
template <class Place, class Range, class Chain>
struct segment {
  using item = item_of<Place, Range>;

  template <class Step, class Function>
  auto then(Function& fn) && {
    using longer = chain<Chain, Step, held<Place, Function>>;
    return segment<Place, Range, longer>{where, take_items(), {std::move(steps), fn}, kind};
  }

  /// For a step that has no function.
  template <class Step>
  auto then() && {
    using longer = chain<Chain, Step, nothing>;
    return segment<Place, Range, longer>{where, take_items(), {std::move(steps), {}}, kind};
  }

  Range&& take_items() { return std::forward<Range>(items); }

  const Place& where;
  Range&& items;
  Chain steps;
  pass_over kind;
};

/// The segment of a range's rows. A range that offers `bulk()` is read by the workers, through
/// its `bulk_reader`.
template <class Place, class Range>
auto segment_of(const Place& where, Range&& range, pass_over kind) {
  if constexpr (requires { typename std::remove_cvref_t<Range>::bulk_reader; }) {
    using reader = typename std::remove_cvref_t<Range>::bulk_reader;
    return segment<Place, decltype(range.bulk()), reader>{where, range.bulk(), {}, kind};
  } else {
    return segment<Place, Range, each_item<row_of<Range>>>{
        where, std::forward<Range>(range), {}, kind};
  }
}

} // namespace troupe::detail
