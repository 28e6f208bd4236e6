#pragma once

// A pass that folds a segment's rows into one state. A folder says how: each worker has a
// `workbench` for `fold(workbench, stop, strip)`, which calls `strip(emit)`. `seal(workbench,
// stop)` makes a `state` of it, for `merge(into, from, stop)`.

#include <troupe/detail/keyed/chain.hpp>

namespace troupe::detail {

template <class Chain, class Folder, class Item>
struct row_fold_kernel {
  using item = Item;
  using result = void;
  using state = typename Folder::state;
  static constexpr bool takes_strips = false;
  static constexpr bool may_stay = Chain::may_stay && Folder::may_stay;

  Chain steps;
  Folder folder;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(steps, folder);
  }

  class hand {
  public:
    hand(row_fold_kernel& kernel, context given)
        : steps_{kernel.steps}, folder_{kernel.folder}, stop_{std::move(given.stop)} {}

    template <class Items, class Out>
    void run(Items items, count_t /*first*/, count_t& done, Out& /*out*/) {
      if (!bench_) {
        bench_.emplace();
      }
      folder_.fold(*bench_, stop_, [&](auto emit) {
        visit_strip(items, done, [&](lvalue<Item> each, count_t /*at*/) {
          steps_(stop_, static_cast<Item>(each), emit);
        });
      });
    }

    std::optional<state> seal() {
      std::optional<state> folded;
      if (bench_) {
        folded.emplace(folder_.seal(*bench_, stop_));
      }
      bench_.reset();
      return folded;
    }

  private:
    typename Chain::hand steps_;
    Folder& folder_;
    std::stop_token stop_;
    std::optional<typename Folder::workbench> bench_;
  };
};

template <class Folder>
struct folder_sink : no_sink {
  void merge(typename Folder::state&& from) { folder.merge(total, std::move(from), stop); }

  Folder folder;
  std::stop_token stop;
  typename Folder::state total{};
};

template <class Place, class Range, class Chain, class Folder>
typename Folder::state fold_rows(passes& call, segment<Place, Range, Chain> rows, Folder folder) {
  using kernel = row_fold_kernel<Chain, Folder, item_of<Place, Range>>;
  folder_sink<Folder> sink{{}, folder, call.token()};
  pass{call, rows.kind}.execute(rows.where, rows.take_items(),
                                kernel{std::move(rows.steps), folder}, sink);
  return std::move(sink.total);
}

/// Keeps a function of the caller's, and lets it travel.
template <class Function>
struct with_function {
  Function fn;

  template <class Archive>
  void serialize(Archive& archive) {
    serialize_function(archive, fn);
  }
};

/// How a combining function takes a `T` and a `Value`.
template <class Function, class T, class Value = T>
struct combine_arguments {
  using first = std::conditional_t<callable<Function, T, Value>, T&&, T&>;
  using second = std::conditional_t<callable<Function, first, Value>, Value&&, Value&>;
  static constexpr bool may_stay = predictable<Function, first, second>;
};

/// Makes `into` the combination of itself and `value`. `fn` returns that, or works in place.
template <class Function, class T, class Value>
void combine_with(Function& fn, const std::stop_token& stop, T& into, Value&& value) {
  using first = typename combine_arguments<Function, T, Value>::first;
  using second = typename combine_arguments<Function, T, Value>::second;
  const auto combined = [&]() -> decltype(auto) {
    return detail::call(fn, stop, static_cast<first>(into), static_cast<second>(value));
  };
  if constexpr (std::is_void_v<decltype(combined())>) {
    static_assert(callable<Function, T&, second>, "a combining function must return its result");
    combined();
  } else {
    into = static_cast<T>(combined());
  }
}

} // namespace troupe::detail
