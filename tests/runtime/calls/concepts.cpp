// A wrong function fails a concept at the caller's line, not somewhere inside the library.

#include <troupe/aggregate.hpp>
#include <troupe/channel.hpp>
#include <troupe/for_each.hpp>
#include <troupe/map.hpp>
#include <troupe/stream.hpp>

#include <string>

namespace troupe::test {
namespace {

using ints = const std::vector<int>&;

template <class Range, class Function>
concept maps = requires(Range xs, Function fn) { troupe::map(xs, fn); };
template <class Range, class Function>
concept streams = requires(Range xs, Function fn) { troupe::stream(xs, fn); };
template <class Range, class Function>
concept visits = requires(Range xs, Function fn) { troupe::for_each(xs, fn); };
template <class Range, class Function>
concept visits_batches = requires(Range xs, Function fn) { troupe::for_each_batch(xs, fn); };
template <class Step, class Merge>
concept folds = requires(ints xs, int (*init)(), Step step, Merge merge) {
  troupe::aggregate(xs, init, step, merge);
};

static_assert(maps<ints, int (*)(int)> && maps<ints, int (*)(int, std::stop_token)>);
static_assert(!maps<ints, int (*)(std::string)> && !maps<ints, int (*)(int, int)>);
static_assert(!maps<ints, void (*)(int)> && !maps<int, int (*)(int)>);
static_assert(streams<channel<int>&, int (*)(int)> && !streams<channel<int>&, void (*)(int)>);
static_assert(visits<std::vector<int>&, void (*)(int&)> && !visits<ints, void (*)(int&)>);
static_assert(visits_batches<ints, void (*)(std::span<const int>)>);
static_assert(!visits_batches<ints, void (*)(int)>);
static_assert(folds<void (*)(int&, int), void (*)(int&, int&&)>);
static_assert(!folds<std::plus<>, void (*)(int&, int)> && !folds<void (*)(int&, int), std::plus<>>);
static_assert(std::ranges::input_range<channel<int>> &&
              std::ranges::input_range<result_stream<int>>);

} // namespace
} // namespace troupe::test
