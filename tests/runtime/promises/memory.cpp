// Promise 4: the window holds the source back.

#include "runtime/samples.hpp"
#include "support/catch.hpp"
#include "support/events.hpp"

#include <troupe/for_each.hpp>
#include <troupe/stream.hpp>

namespace troupe::test {
namespace {

/// An endless input that notes how far it has been read.
struct metered {
  std::atomic<int> taken{0};
  generator items{[this](int at) { return taken = at + 1, true; }};
};

/// The timer gives a source that ignores its window the time to run away.
options with_ticks(options opts, counter& ticks) {
  opts.on_progress = [&ticks](const progress&) { ticks.add(); };
  return opts;
}

TEST_CASE("promise 4: the source is never more than the window ahead of the reader") {
  const int window = GENERATE(1, 5, 1000);
  metered input;
  int furthest = 0;
  for (const int x :
       stream(input.items, identity, {.workers = GENERATE(1, 2, 8), .window = window})) {
    furthest = std::max(furthest, input.taken - x);
    if (x == 3000) {
      break;
    }
  }
  CHECK(furthest <= window);
}

TEST_CASE("promise 4: a stalled first item or a paused reader holds the source back") {
  const int workers = GENERATE(1, 2, 8);
  const std::optional<int> window = GENERATE(std::optional<int>{}, std::optional{100});
  metered input;
  counter ticks;
  const options opts = with_ticks({.workers = workers, .window = window}, ticks);
  std::atomic<int> taken_meanwhile{0};
  const auto pause = [&] {
    ticks.await(1);
    taken_meanwhile = input.taken.load();
  };
  SECTION("item 0 stalls while the rest race ahead") {
    const task stall = [&](int x) { return x == 0 ? (pause(), x) : x; };
    CHECK(*stream(input.items, stall, opts).begin() == 0);
  }
  SECTION("the reader pauses") {
    auto results = stream(input.items, identity, opts);
    CHECK(*results.begin() == 0);
    pause();
  }
  CHECK(taken_meanwhile <= window.value_or(workers * 4 * 16'384));
}

TEST_CASE("promise 4: an endless input's items are destroyed as they are used") {
  std::atomic<int> most{0};
  const auto wrap = [](int x) { return tracked{x}; };
  const auto look = [&](const tracked& item) {
    most = std::max(most.load(), tracked::alive.load());
    if (item.value == 20'000) {
      throw boom{};
    }
  };
  const options opts{.workers = GENERATE(1, 2, 8), .window = 64};
  CHECK(boom_from([&] { for_each(endless() | std::views::transform(wrap), look, opts); }));
  CHECK(most <= 64 + 2); // The source holds one item twice while it moves it.
  CHECK(tracked::alive == 0);
}

} // namespace
} // namespace troupe::test
