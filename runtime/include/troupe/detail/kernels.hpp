#pragma once

// A kernel is what workers do to a strip of items: the part of a call that travels to nodes.
// Each worker makes a `hand` from it, whose `run` counts in `done` the items that returned.

#include <troupe/actors/job.hpp>
#include <troupe/detail/tries.hpp>
#include <troupe/outcome.hpp>

namespace troupe::detail {

using actors::count_t;

/// What a worker's functions are given beside their item.
struct context {
  std::stop_token stop;
  const retry* retries = nullptr;
};

/// Calls `visit(item, position)` on each item of a strip. The count stays in a register, so the
/// loop can vectorise, and reaches `done` also after a throw.
template <class Items, class Visit>
void visit_strip(Items& items, count_t& done, Visit visit) {
  const auto first = items.begin();
  const auto size = static_cast<count_t>(items.size());
  count_t at = 0;
  try {
    for (; at < size; ++at) {
      auto&& item = first[static_cast<std::iter_difference_t<decltype(first)>>(at)];
      visit(item, at);
    }
  } catch (...) {
    done = at;
    throw;
  }
  done = size;
}

/// What becomes of a function's result.
enum class yield {
  nothing,
  /// The function takes the strip whole, and gives nothing.
  nothing_per_strip,
  value,
  /// A value or the exception.
  outcome,
  /// The function appends any number of results to a vector.
  many,
};

/// Calls a function once for each item. `Result` is the type of what it gives, or void.
template <class Function, class Item, yield Kind, class Result, class... Rest>
struct item_kernel {
  using item = Item;
  using result = Result;
  using state = void;
  static constexpr yield kind = Kind;
  static constexpr bool takes_strips = Kind == yield::nothing_per_strip;
  static constexpr bool may_stay = stays<Function, argument<Function, Item, Rest...>, Rest...>;

  Function fn;

  template <class Archive>
  void serialize(Archive& archive) {
    serialize_function(archive, fn);
  }

  class hand {
  public:
    hand(item_kernel& kernel, context given) : fn_{kernel.fn}, context_{std::move(given)} {}

    /// `first` is the index of the strip's first item.
    template <class Items, class Out>
    void run(Items items, count_t first, count_t& done, Out& out) {
      if (context_.retries == nullptr) {
        run_with(items, first, done, out, [](lvalue<Item> each, auto attempt) {
          return attempt(static_cast<argument<Function, Item, Rest...>>(each));
        });
      } else {
        run_with(items, first, done, out, [this](lvalue<Item> each, auto attempt) {
          return with_retries<Function, Item, Rest...>(*context_.retries, context_.stop, each,
                                                       attempt);
        });
      }
    }

  private:
    template <class Items, class Out, class Tries>
    void run_with(Items& items, count_t first, count_t& done, Out& out, Tries tries) {
      if constexpr (takes_strips) {
        const auto size = static_cast<count_t>(items.size());
        give(items, first, 0, out, tries);
        done = size;
      } else {
        visit_strip(items, done,
                    [&](lvalue<Item> each, count_t at) { give(each, first + at, at, out, tries); });
      }
    }

    template <class Out, class Tries>
    void give(lvalue<Item> each, [[maybe_unused]] count_t index, [[maybe_unused]] count_t at,
              [[maybe_unused]] Out& out, Tries& tries) {
      const auto once = [&]<class Passed>(Passed&& passed) {
        if constexpr (Kind == yield::many) {
          out.append(
              [&](auto& results) { fn_(context_.stop, std::forward<Passed>(passed), results); });
        } else if constexpr (std::is_void_v<Result>) {
          static_cast<void>(fn_(context_.stop, std::forward<Passed>(passed)));
        } else {
          return fn_(context_.stop, std::forward<Passed>(passed));
        }
      };
      if constexpr (Kind == yield::value) {
        out.put(at, [&] { return tries(each, once); });
      } else if constexpr (Kind == yield::outcome) {
        out.put(at, [&] { return caught(index, [&] { return tries(each, once); }); });
      } else {
        tries(each, once);
      }
    }

    template <class Attempt>
    static Result caught(count_t index, Attempt attempt) {
      try {
        if constexpr (std::is_void_v<decltype(attempt())>) {
          attempt();
          return Result{index};
        } else {
          return Result{index, std::in_place, attempt()};
        }
      } catch (...) {
        return Result{index, std::current_exception()};
      }
    }

    bound_t<Function> fn_;
    context context_;
  };
};

template <class Function, class Item>
using map_kernel = item_kernel<Function, Item, yield::value, result_of<Function, Item>>;
template <class Function, class Item>
using try_kernel = item_kernel<Function, Item, yield::outcome, outcome<result_of<Function, Item>>>;

} // namespace troupe::detail
