// Items that are not numbers, inputs that are not vectors, and odd numbers of workers.

#include "library/peers.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for_each.h>
#include <tbb/task_arena.h>

#include <array>
#include <list>

namespace bench {
namespace {

using std::uint64_t;

void item_rows() {
  const std::vector<uint64_t> items = numbers(1'000'000);
  const auto spell = [](uint64_t x) { return "a string on the heap " + std::to_string(x); };
  row("map to 1M strings", 7, mapping(items, spell));
  const std::vector<std::string> words = troupe::map(items, spell);
  row("map from 1M strings", 7, mapping(words, std::hash<std::string>{}));
  row("map to 1M move-only items", 7,
      mapping(items, [](uint64_t x) { return std::make_unique<uint64_t>(x); }));

  using big = std::array<uint64_t, 128>;
  const std::vector<big> structs(100'000);
  row("map over 100,000 structs of 1 KiB", 7, mapping(structs, [](big each) {
        each[0] = trivial(each[1]);
        return each;
      }));

  const std::vector<uint64_t> many = numbers(10'000'000);
  std::vector<contender> tests =
      mapping(many, [](uint64_t x) -> char { return trivial(x) % 3 == 0; });
  tests.front() = timed(
      "troupe", [&] { keep(troupe::map(many, [](uint64_t x) { return trivial(x) % 3 == 0; })); });
  row("map to 10M bools (peers: to bytes)", 7, tests);
}

void list_rows() {
  const std::vector<uint64_t> items = numbers(200'000);
  std::list<uint64_t> list(items.begin(), items.end());
  for (const auto& [cost, steps] :
       {std::pair{"trivial", std::int64_t{1}}, std::pair{"1 µs", steps_a_microsecond()}}) {
    const auto update = [work = steps](uint64_t& x) { x = spin(x, work); };
    row(std::string{"for_each over a std::list of 200,000, "} + cost, 5,
        {timed("troupe", [&] { troupe::for_each(list, update); }),
         timed("oneTBB", [&] { tbb::parallel_for_each(list, update); })});
  }
}

void short_list_row() {
  std::list<uint64_t> list(100);
  const auto update = [](uint64_t& x) { x = trivial(x); };
  row("one for_each over a std::list of 100", 5,
      {repeated("troupe", 1000, [&] { troupe::for_each(list, update); }),
       repeated("oneTBB", 1000, [&] { tbb::parallel_for_each(list, update); })});
}

void worker_rows() {
  std::vector<uint64_t> items = numbers(2'000'000);
  const auto update = [](uint64_t& x) { x = spin(x, 20); };
  for (const int workers : {1, 2, 8, 64}) {
    const tbb::global_control allowed{tbb::global_control::max_allowed_parallelism,
                                      static_cast<std::size_t>(workers)};
    tbb::task_arena arena{workers};
    const auto body = [&](std::size_t at) { update(items[at]); };
    row("2M items of 30 ns, workers = " + std::to_string(workers), 5,
        {timed("troupe", [&] { troupe::for_each(items, update, {.workers = workers}); }),
         timed("oneTBB", [&] { arena.execute([&] { tbb_for(items.size(), body); }); })});
  }
}

void nested_row() {
  std::vector<std::vector<uint64_t>> rows(2000, numbers(2000));
  const auto update = [](uint64_t& x) { x = spin(x, 5); };
  const auto with_tbb = [&](std::size_t outer) {
    tbb_for(2000, [&, data = rows[outer].data()](std::size_t at) { update(data[at]); });
  };
  const auto with_troupe = [&](std::vector<uint64_t>& each) { troupe::for_each(each, update); };
  row("nested, 2,000 calls over 2,000 items", 5,
      {timed("troupe", [&] { troupe::for_each(rows, with_troupe); }),
       timed("oneTBB", [&] { tbb_for(rows.size(), with_tbb); })});
}

} // namespace

void corner_rows() {
  item_rows();
  list_rows();
  short_list_row();
  nested_row();
  worker_rows();
}

} // namespace bench
