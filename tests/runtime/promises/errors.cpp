// Promises 2 and 3: the first error stops the job, and nothing of it is left afterwards.

#include "runtime/samples.hpp"
#include "support/catch.hpp"
#include "support/events.hpp"

#include <troupe/aggregate.hpp>
#include <troupe/channel.hpp>
#include <troupe/for_each.hpp>
#include <troupe/map.hpp>
#include <troupe/stream.hpp>

#include <thread>

namespace troupe::test {
namespace {

using stoppable = std::function<int(int, const std::stop_token&)>;

TEST_CASE("promise 2: the caller gets the first exception, not those that it caused") {
  const int workers = GENERATE(1, 2, 8);
  counter started;
  const stoppable fail = [&](int, const std::stop_token& stop) -> int {
    if (started.add() == workers) {
      throw boom{1};
    }
    await_stop(stop);
    throw cancelled{};
  };
  SECTION("map") {
    CHECK(boom_from([&] { map(numbers(100), fail, {.workers = workers}); }) == 1);
  }
  SECTION("stream") {
    CHECK(boom_from([&] { read_all(stream(endless(), fail, {.workers = workers})); }) == 1);
  }
}

TEST_CASE("promise 2: a cancellation does not hide the real error") {
  std::stop_source source;
  const options opts{.workers = GENERATE(1, 2, 8), .stop = source.get_token()};
  SECTION("when the error makes somebody cancel") {
    const stoppable fail = [&](int x, const std::stop_token& stop) {
      if (x == 0) {
        throw boom{2};
      }
      await_stop(stop);
      return source.request_stop(), x;
    };
    CHECK(boom_from([&] { map(numbers(100), fail, opts); }) == 2);
  }
  SECTION("when the function cancels on its way out") {
    const task fail = [&](int x) { return x == 5 && source.request_stop() ? throw boom{2} : x; };
    CHECK(boom_from([&] { map(numbers(100), fail, opts); }) == 2);
  }
}

TEST_CASE("promise 2: errors come from the input, the fold and the callbacks too") {
  options opts{.workers = GENERATE(1, 2, 8)};
  const int bad = GENERATE(0, 3000);
  const generator failing{[bad](int at) { return at == bad ? throw boom{3} : true; }};
  CHECK(boom_from([&] { map(failing, identity, opts); }) == 3);
  CHECK(boom_from([&] { read_all(stream(failing, identity, opts)); }) == 3);

  using fold = std::function<void(int&, int)>;
  const fold add = [](int& sum, int x) { sum += x; };
  const fold refuse = [](int&, int) { throw boom{4}; };
  const std::function<int()> zero = [] { return 0; };
  CHECK(boom_from([&] { aggregate(numbers(1000), zero, refuse, add, opts); }) == 4);
  CHECK(boom_from([&] { aggregate(numbers(1000), zero, add, refuse, opts); }) == 4);
  const auto no_state = per_worker([]() -> int { throw boom{5}; }, add);
  CHECK(boom_from([&] { for_each(numbers(1000), no_state, opts); }) == 5);

  opts.on_progress = [](const progress&) { throw boom{6}; };
  CHECK(boom_from([&] { map(numbers(10), identity, opts); }) == 6);
  if (bad == 0) {
    CHECK(boom_from([&] { for_each(endless(), identity, opts); }) == 6);
  }
}

TEST_CASE("promise 3: when item 0 of a million throws, no worker starts another strip") {
  const int workers = GENERATE(1, 2, 8);
  counter started;
  const stoppable fail = [&](int x, const std::stop_token& stop) {
    started.meet(workers);
    return x == 0 ? throw boom{7} : (await_stop(stop), x);
  };
  report made;
  CHECK(boom_from([&] {
          for_each(std::views::iota(0, 1'000'000), fail, {.workers = workers, .report = &made});
        }) == 7);
  CHECK(started.value() == workers);
  CHECK(made.done == workers - 1);
  CHECK(made.failed_index == 0);
}

TEST_CASE("promise 3: a call waits for the caller's code that is still running") {
  const int workers = GENERATE(2, 8);
  counter started;
  std::atomic<int> running{0};
  // Outlasts the stop by far more than the job needs to end.
  const auto linger = [&](const std::stop_token& stop) {
    ++running;
    started.add();
    await_stop(stop);
    for (int turns = 0; turns < 200; ++turns) {
      std::this_thread::yield();
    }
    --running;
  };
  std::stop_source failed;
  const stoppable fail = [&](int x, const std::stop_token& stop) {
    if (x > 0) {
      return linger(stop), x;
    }
    const tracked state{0};
    started.await(workers + 1); // The other workers, the input and the callback.
    failed.request_stop();
    throw boom{8};
  };
  const generator input{[&](int at) { return at < workers || (linger(failed.get_token()), true); }};
  const options opts{.workers = workers,
                     .on_progress = [&](const progress&) { linger(failed.get_token()); }};
  SECTION("map") {
    CHECK(boom_from([&] { map(input, fail, opts); }) == 8);
  }
  SECTION("stream") {
    CHECK(boom_from([&] { read_all(stream(input, fail, opts)); }) == 8);
  }
  CHECK(running == 0);
}

TEST_CASE("promise 3: workers' states are destroyed when a call throws") {
  const auto fail = per_worker([] { return tracked{0}; },
                               [](tracked&, int x) {
                                 if (x == 900) {
                                   throw boom{9};
                                 }
                               });
  CHECK(boom_from([&] { for_each(numbers(5000), fail, {.workers = GENERATE(1, 2, 8)}); }) == 9);
  CHECK(tracked::alive == 0);
}

TEST_CASE("promise 6: an error ends a job whose channel is open and empty") {
  const options opts{.workers = GENERATE(1, 2, 8)};
  channel<int> in{4};
  in.push(1);
  const task fail = [](int) -> int { throw boom{10}; };
  SECTION("map") {
    CHECK(boom_from([&] { map(in, fail, opts); }) == 10);
  }
  SECTION("stream") {
    CHECK(boom_from([&] { read_all(stream(in, fail, opts)); }) == 10);
  }
  SECTION("through a view") {
    CHECK(boom_from([&] { map(in | std::views::transform(identity), fail, opts); }) == 10);
  }
  SECTION("through another stream") {
    CHECK(boom_from([&] { map(stream(in, identity), fail, opts); }) == 10);
  }
}

} // namespace
} // namespace troupe::test
