// Loops over numbers: trivial, even and skewed.

#include "library/peers.hpp"

#include <troupe/aggregate.hpp>

#include <tbb/parallel_reduce.h>

namespace bench {
namespace {

using std::uint64_t;

constexpr auto update = [](uint64_t& x) { x = trivial(x); };

/// The serial loop's time, divided among the CPUs.
template <class Function>
contender ideal(std::vector<uint64_t>& items, Function fn) {
  return {"ideal", [&items, fn] {
            return seconds([&] { std::ranges::for_each(items, fn); }) /
                   static_cast<double>(troupe::usable_cpus());
          }};
}

void trivial_rows() {
  std::vector<uint64_t> items = numbers(10'000'000);
  row("map, 10M trivial items", 11, mapping(items, trivial));
  std::vector<contender> in_place = updating(items, update, 5);
  row("for_each, 10M trivial items", 11, in_place);
  in_place.front() = repeated("troupe", 5, [&] {
    troupe::for_each_batch(items, [](auto batch) { std::ranges::for_each(batch, update); });
  });
  row("for_each_batch, 10M trivial items", 11, in_place);

  const auto add = [](uint64_t& sum, uint64_t x) { sum += trivial(x); };
  const auto add_part = [&](const auto& part, uint64_t sum) {
    std::for_each(&items[part.begin()], items.data() + part.end(),
                  [&](uint64_t x) { add(sum, x); });
    return sum;
  };
  row("aggregate, 10M trivial items", 11,
      {repeated("troupe", 5,
                [&] {
                  keep(troupe::aggregate(
                      items, [] { return uint64_t{0}; }, add,
                      [](uint64_t& into, uint64_t from) { into += from; }));
                }),
       repeated("oneTBB", 5, [&] {
         keep(tbb::parallel_reduce(tbb::blocked_range<std::size_t>{0, items.size()}, uint64_t{0},
                                   add_part, std::plus{}));
       })});
}

void small_rows() {
  for (const std::size_t size : {100, 10'000, 100'000, 1'000'000}) {
    std::vector<uint64_t> items = numbers(size);
    const int calls = static_cast<int>(10'000'000 / (size + 1000));
    std::vector<contender> all = updating(items, update, calls);
    if (size > 100) {
      all.push_back(repeated("serial", calls, [&] { keep(std::ranges::for_each(items, update)); }));
    }
    row("one for_each over " + std::to_string(size) + " trivial items", 9, all);
    if (size == 100) {
      row("one map over 100 trivial items", 9, mapping(items, trivial, calls));
    }
  }
}

void dear_rows() {
  const std::int64_t microsecond = steps_a_microsecond();
  std::vector<uint64_t> items = numbers(1'000'000);
  const auto even = [microsecond](uint64_t& x) { x = spin(x, microsecond); };
  std::vector<contender> all = updating(items, even);
  all.push_back(ideal(items, even));
  row("1M items of 1 µs", 3, all);

  items = numbers(10'000);
  for (const auto& [place, first] :
       {std::pair{"first", 0U}, std::pair{"in the middle", 4950U}, std::pair{"last", 9900U}}) {
    const auto skewed = [microsecond, from = first](uint64_t& x) {
      keep(spin(x, x - from < 100 ? 1000 * microsecond : microsecond));
    };
    all = updating(items, skewed);
    all.back() = timed("OpenMP", [&] {
      openmp_dynamic_for(items.size(), [&](std::size_t at) { skewed(items[at]); });
    });
    all.push_back(ideal(items, skewed));
    row(std::string{"skew, the dear 1% "} + place, 5, all);
  }
}

} // namespace

void loop_rows() {
  trivial_rows();
  small_rows();
  dear_rows();
}

} // namespace bench
