// Items that sleep, on many workers.

#include "library/peers.hpp"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <thread>

namespace bench {
namespace {

using steady = std::chrono::steady_clock;

constexpr int workers = 60;
constexpr std::size_t items = 6000;

using loop = std::function<void(const std::function<void(std::size_t)>&)>;

void nap(std::size_t /*item*/) {
  std::this_thread::sleep_for(std::chrono::milliseconds{10});
}

/// The time from the throw, which is half-way through a nap, to the loop's return.
double stopping(const loop& run) {
  std::atomic<int> started{0};
  try {
    run([&](std::size_t item) {
      if (++started == 5 * workers) {
        std::this_thread::sleep_for(std::chrono::milliseconds{5});
        throw steady::now();
      }
      nap(item);
    });
  } catch (const steady::time_point& thrown) {
    return std::chrono::duration<double>{steady::now() - thrown}.count();
  }
  return 0;
}

} // namespace

void blocking_rows() {
  const tbb::global_control allowed{tbb::global_control::max_allowed_parallelism, workers};
  tbb::task_arena arena{workers};
  const loop with_troupe = [](const auto& fn) {
    troupe::for_each(std::views::iota(std::size_t{0}, items), fn, {.workers = workers});
  };
  const loop with_tbb = [&](const auto& fn) {
    arena.execute([&] { tbb::parallel_for(std::size_t{0}, items, fn, tbb::simple_partitioner{}); });
  };
  row("6,000 sleeps of 10 ms on 60 workers", 3,
      {timed("troupe", [&] { with_troupe(nap); }),
       timed("oneTBB", [&] { with_tbb(nap); }),
       {"ideal", [] { return 0.010 * items / workers; }}});
  row("from an error among those sleeps to the return", 9,
      {{"troupe", [&] { return stopping(with_troupe); }},
       {"oneTBB", [&] { return stopping(with_tbb); }}});
}

} // namespace bench
