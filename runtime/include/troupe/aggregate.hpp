#pragma once

#include <troupe/detail/execute.hpp>

namespace troupe {
namespace detail {

template <class Init>
using state_of = std::remove_cvref_t<std::invoke_result_t<Init&>>;

template <class Function, class State, class Item>
using fold_argument = std::conditional_t<callable<Function, State&, Item>, Item, lvalue<Item>>;

/// Folds items into a state of each worker's own.
template <class Init, class Step, class Item>
struct fold_kernel {
  using item = Item;
  using result = void;
  using state = state_of<Init>;
  using passed = fold_argument<Step, state, Item>;
  static constexpr bool takes_strips = false;
  static constexpr bool may_stay = predictable<Step, state&, passed>;

  Init init;
  Step step;

  template <class Archive>
  void serialize(Archive& archive) {
    serialize_function(archive, init);
    serialize_function(archive, step);
  }

  class hand {
  public:
    hand(fold_kernel& kernel, context given) : kernel_{kernel}, stop_{std::move(given.stop)} {}

    template <class Items, class Out>
    void run(Items items, count_t /*first*/, count_t& done, Out& /*out*/) {
      if (!state_) {
        state_.emplace(std::invoke(kernel_.init));
      }
      if constexpr (std::is_scalar_v<state>) {
        state copy = *state_; // No item can alias a local, so the loop vectorises.
        fold(copy, items, done);
        *state_ = copy;
      } else {
        fold(*state_, items, done);
      }
    }

    std::optional<state> seal() {
      std::optional<state> folded = std::move(state_);
      state_.reset();
      return folded;
    }

  private:
    /// A step with a member `strip` takes a strip's items in one call.
    template <class Items>
    void fold(state& into, Items& items, count_t& done) {
      if constexpr (requires { kernel_.step.strip(into, items.begin(), items.end(), stop_); }) {
        kernel_.step.strip(into, items.begin(), items.end(), stop_);
        done = static_cast<count_t>(items.size());
      } else {
        visit_strip(items, done, [&](lvalue<Item> each, count_t /*at*/) {
          detail::call(kernel_.step, stop_, into, static_cast<passed>(each));
        });
      }
    }

    fold_kernel& kernel_;
    std::stop_token stop_;
    std::optional<state> state_;
  };
};

template <class State, class Merge>
struct merge_sink : no_sink {
  void merge(State&& from) {
    std::invoke(combine, total, static_cast<fold_argument<Merge, State, State&&>>(from));
  }
  State total;
  Merge& combine;
};

template <class Function, class State, class Item>
concept returns_new_state = std::is_invocable_r_v<State, Function&, State, Item>;

} // namespace detail

/// `Function` changes a `State&` in place, given an `Item`. One that returns a new state
/// instead, as `std::plus` does, is refused: its work would be lost.
template <class Function, class State, class Item>
concept updates =
    detail::callable<Function, State&, detail::fold_argument<Function, State, Item>> &&
    !detail::returns_new_state<Function, State, Item>;

/// Folds all inputs into one value. Each worker makes a state with `init()` and calls
/// `step(state, item)`; `merge(into, std::move(from))` then joins the states, one at a time and
/// in no set order. `init` may be called many times, so it must give a neutral value.
/// Blocks until all workers have stopped. Rethrows the first exception.
template <place Place, std::ranges::input_range Range, std::invocable Init,
          updates<detail::state_of<Init>, detail::item_of<Place, Range>> Step,
          updates<detail::state_of<Init>, detail::state_of<Init>&&> Merge>
detail::state_of<Init> aggregate(const Place& where, Range&& inputs, Init&& init, Step&& step,
                                 Merge&& merge, const options& opts = {}) {
  using kernel = detail::fold_kernel<detail::held<Place, Init>, detail::held<Place, Step>,
                                     detail::item_of<Place, Range>>;
  detail::merge_sink<detail::state_of<Init>, Merge> sink{{}, std::invoke(init), merge};
  detail::execute(where, std::forward<Range>(inputs), kernel{init, step}, sink, opts);
  return std::move(sink.total);
}

template <std::ranges::input_range Range, std::invocable Init,
          updates<detail::state_of<Init>, detail::item_of<local, Range>> Step,
          updates<detail::state_of<Init>, detail::state_of<Init>&&> Merge>
detail::state_of<Init> aggregate(Range&& inputs, Init&& init, Step&& step, Merge&& merge,
                                 const options& opts = {}) {
  return troupe::aggregate(local{}, std::forward<Range>(inputs), init, step, merge, opts);
}

} // namespace troupe
