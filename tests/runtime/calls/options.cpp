// What each field of `options` does in a local call.

#include "runtime/samples.hpp"
#include "support/catch.hpp"
#include "support/events.hpp"

#include <troupe/aggregate.hpp>
#include <troupe/for_each.hpp>
#include <troupe/interrupt.hpp>
#include <troupe/map.hpp>
#include <troupe/stream.hpp>

#include <csignal>
#include <thread>

namespace troupe::test {
namespace {

using namespace std::chrono_literals;

const std::function<int(int, std::stop_token)> until_stopped = [](int x,
                                                                  const std::stop_token& stop) {
  await_stop(stop);
  return x;
};

TEST_CASE("nonsense options throw before any item runs") {
  const task never = [](int) -> int { throw boom{}; };
  for (const options& opts :
       {options{.workers = 0}, options{.workers = -1}, options{.workers = 1'000'000},
        options{.batch = 0}, options{.window = 0}, options{.batch = 8, .window = 7},
        options{.retries = -1}, options{.retries = retry{.count = 1, .delay = -1s}}}) {
    CHECK_THROWS_AS(map(numbers(3), never, opts), std::invalid_argument);
    CHECK_THROWS_AS(stream(numbers(3), never, opts), std::invalid_argument);
  }
  const auto add = [](int& sum, int x) { sum += x; };
  CHECK_THROWS_WITH(aggregate(numbers(3), [] { return 0; }, add, add, {.retries = 1}),
                    contains("not for folds"));
}

TEST_CASE("workers is how many items run at once, also when they block") {
  const int workers = GENERATE(1, 2, 8, 300);
  counter started;
  std::atomic<int> running{0};
  const task block = [&](int) {
    const int beside = ++running;
    started.meet(workers);
    --running;
    return beside;
  };
  SECTION("map") {
    CHECK(std::ranges::max(map(numbers(3 * workers), block, {.workers = workers})) == workers);
  }
  SECTION("stream") {
    CHECK(std::ranges::max(read_all(stream(up_to(3 * workers), block, {.workers = workers}))) ==
          workers);
  }
}

TEST_CASE("an unordered stream gives results as they finish") {
  counter read;
  const task first_is_last = [&](int x) { return read.await(x == 0 ? 9 : 0), x; };
  std::vector<int> got;
  for (const int x : stream(numbers(10), first_is_last, {.workers = 2, .ordered = false})) {
    got.push_back(x);
    read.add();
  }
  CHECK(got.size() == 10);
  CHECK(got.back() == 0);
}

TEST_CASE("a token that has already fired lets no item run") {
  std::stop_source source;
  source.request_stop();
  const auto never = [](int) -> int { throw boom{}; };
  const int size = GENERATE(0, 1, 1000);
  CHECK_THROWS_AS(map(numbers(size), never, {.stop = source.get_token()}), cancelled);
  CHECK_THROWS_AS(read_all(stream(numbers(size), never, {.stop = source.get_token()})), cancelled);
}

TEST_CASE("a timeout reaches functions through their token") {
  const options opts{.workers = GENERATE(1, 2, 8), .timeout = 10ms};
  CHECK_THROWS_AS(map(numbers(100), until_stopped, opts), timed_out);
  CHECK_THROWS_AS(read_all(stream(numbers(100), until_stopped, opts)), timed_out);
  CHECK(map(numbers(100), identity, {.timeout = std::chrono::hours::max()}) == numbers(100));
}

TEST_CASE("Ctrl-C cancels a call that is given on_interrupt") {
  const auto press = [](int x, const std::stop_token& stop) {
    if (x == 0) {
      std::raise(SIGINT);
    }
    await_stop(stop);
  };
  CHECK_THROWS_AS(for_each(numbers(100), press, {.stop = on_interrupt()}), cancelled);
}

TEST_CASE("each retry gets a fresh copy of an item that it could consume") {
  sightings tries(50);
  const auto flaky = [&](std::vector<int> item) {
    const std::vector<int> taken = std::move(item);
    return ++tries.begin()[taken.at(0)] < 3 ? throw boom{} : taken.at(0);
  };
  const auto wrap = [](int x) { return std::vector{x}; };
  CHECK(map(map(numbers(50), wrap), flaky, {.retries = 2}) == numbers(50));
  CHECK(each_seen(tries, 3));
}

TEST_CASE("retries end with their count, their test or the job") {
  int tries = 0;
  const task failing = [&](int) -> int { throw boom{++tries}; };
  const auto last_try = [&](const retry& policy) {
    tries = 0;
    return boom_from([&] { map(numbers(1), failing, {.retries = policy}); });
  };
  CHECK(last_try({.count = 3}) == 4);
  CHECK(last_try({.count = 9, .when = [&](const std::exception_ptr&) { return tries < 2; }}) == 2);
  CHECK(last_try({.count = 9, .when = [](const std::exception&) { return true; }}) == 1);
  CHECK_THROWS_AS(map(numbers(1), failing, {.timeout = 10ms, .retries = retry{9, {}, 1h}}),
                  timed_out);

  const auto start = std::chrono::steady_clock::now();
  CHECK(last_try({.count = 2, .delay = 5ms}) == 3);
  CHECK(std::chrono::steady_clock::now() - start >= 10ms);
}

TEST_CASE("progress comes while the call runs and at its end") {
  counter calls;
  std::vector<progress> seen;
  const task wait_for_two = [&](int x) { return calls.await(x == 50 ? 2 : 0), x; };
  const options opts{.workers = GENERATE(1, 8), .on_progress = [&](const progress& now) {
                       seen.push_back(now);
                       calls.add();
                     }};
  SECTION("of a sized input") {
    for_each(numbers(100), wait_for_two, opts);
    CHECK(seen.front().total == 100);
  }
  SECTION("of a stream over a generator") {
    read_all(stream(up_to(100), wait_for_two, opts));
    CHECK_FALSE(seen.front().total);
  }
  CHECK(seen.size() >= 3);
  CHECK(seen.front().done < 100);
  CHECK(seen.back().done == 100);
  CHECK(std::ranges::is_sorted(seen, {}, &progress::done));
}

TEST_CASE("the report has each worker's items and time") {
  counter started;
  report made;
  const task together = [&](int x) { return started.meet(4), x; };
  for_each(numbers(1000), together, {.workers = 4, .report = &made});
  CHECK(made.done == 1000);
  CHECK_FALSE(made.failed_index);
  REQUIRE(made.workers.size() == 4);
  int64_t items = 0;
  for (const worker_report& each : made.workers) {
    CHECK(each.items > 0);
    CHECK(each.busy > 0ns);
    items += each.items;
  }
  CHECK(items == 1000);
}

TEST_CASE("a small call stays on the calling thread once its function is known to be quick") {
#ifdef __SANITIZE_ADDRESS__ // There, 20 items can take over 50 µs, and are then not small.
  constexpr int size = 4;
#else
  constexpr int size = 20;
#endif
  const auto on_caller = [caller = std::this_thread::get_id()](int) {
    return std::this_thread::get_id() == caller;
  };
  bool stayed = false;
  for (int tries = 0; tries < 1000 && !stayed; ++tries) { // A busy machine makes anything slow.
    // In the graph, the calling thread would be showing progress and running no items.
    stayed = map(numbers(size), on_caller, {.on_progress = [](const progress&) {}}) ==
             std::vector<bool>(size, true);
  }
  CHECK(stayed);
}

TEST_CASE("a small call heeds its stop after each item") {
  for (int round = 0; round < 50; ++round) { // The first ones show that the function is quick.
    std::stop_source source;
    const auto fn = [&](int x) { return x == 40 && source.request_stop(); };
    report made;
    const options opts{.stop = source.get_token(), .report = &made};
    CHECK_THROWS_AS(map(numbers(100), fn, opts), cancelled);
    CHECK((made.workers.size() > 1 || made.done == 41));
  }
}

} // namespace
} // namespace troupe::test
