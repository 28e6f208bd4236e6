// Promises 2 to 8 for flows and keyed calls.

#include "runtime/samples.hpp"
#include "support/catch.hpp"
#include "support/events.hpp"

#include <troupe/flow.hpp>
#include <troupe/map_reduce.hpp>

#include <thread>

namespace troupe::test {
namespace {

using int_pair = std::pair<int, int>;
using step = std::function<int(int, const std::stop_token&)>;
using merger = std::function<int(int, int)>;

const step unchanged = [](int x, const std::stop_token&) { return x; };
const merger add = std::plus{};
constexpr auto by_tens = [](int x) { return int_pair{x % 10, x}; };

step throwing_at(int bad) {
  return [bad](int x, const std::stop_token&) { return x == bad ? throw boom{x} : x; };
}

TEST_CASE("promise 2: a flow throws the very exception of its input, a step or a merge") {
  const options opts{.workers = GENERATE(1, 2, 8)};
  const auto sums = [&](generator input, const step& fn, const merger& combine) {
    return boom_from(
        [&] { from(input).map(fn).map(by_tens).reduce_by_key(combine).collect(opts); });
  };
  CHECK(sums(generator{[](int at) { return at < 500 ? true : throw boom{1}; }}, unchanged, add) ==
        1);
  CHECK(sums(endless(), throwing_at(700), add) == 700);
  CHECK(sums(endless(), unchanged, [](int, int) -> int { throw boom{3}; }) == 3);

  const auto emit_one = [](int x, auto& emit) { emit(x, x); };
  const auto refuse = [](int key, const std::vector<int>&) { return key == 9 ? throw boom{9} : 0; };
  CHECK(boom_from([&] { map_reduce<int, int>(numbers(99), emit_one, refuse, opts); }) == 9);
}

TEST_CASE("promise 2: an output has a prefix with no gaps, and then the error") {
  const int workers = GENERATE(1, 2, 8);
  channel<int> out{unbounded};
  generator input = endless();
  const auto running = start({.workers = workers}, from(input).map(throwing_at(5000)).to(out));
  CHECK(boom_from([&] { running.wait(); }) == 5000);
  std::vector<int> got;
  CHECK(boom_from([&] { std::ranges::copy(out, std::back_inserter(got)); }) == 5000);
  CHECK(got == numbers(workers == 1 ? 5000 : static_cast<int>(got.size())));
}

TEST_CASE("promise 2: a failed input gives its items, and then its error") {
  channel<int> in{8};
  channel<int> out{0};
  in.push(7);
  in.fail(std::make_exception_ptr(boom{4}));
  const auto running = start(from(in).map(unchanged).to(out));
  CHECK(out.pop() == 7);
  CHECK(boom_from([&] { out.pop(); }) == 4);
  CHECK(boom_from([&] { running.wait(); }) == 4);
}

TEST_CASE("promise 3: an error stops other branches at once, and wait outlasts every function") {
  counter waiting;
  counter other_stopped;
  std::atomic<int> returned{0};
  const step failing = [&](int x, const std::stop_token&) {
    waiting.meet(3);
    if (x == 0) {
      throw boom{1};
    }
    other_stopped.await();
    return ++returned;
  };
  const step other = [&](int, const std::stop_token& stop) -> int {
    waiting.add();
    await_stop(stop);
    other_stopped.add();
    ++returned;
    throw boom{2};
  };
  generator two = up_to(2);
  generator one = up_to(1);
  channel<int_pair> sums{1};
  channel<int> out{1};
  const auto running = start({.workers = 2, .batch = 1},
                             from(two).map(failing).map(by_tens).reduce_by_key(add).to(sums),
                             from(one).map(other).to(out));
  CHECK(boom_from([&] { running.wait(); }) == 1);
  CHECK(returned == 2);
}

TEST_CASE("promise 4: a paused reader holds an endless input back, through a fork") {
  counter taken;
  generator input{[&](int) { return taken.add() > 0; }};
  const auto shared = from(input).map(unchanged);
  channel<int> read{4};
  channel<int> unread{4};
  const auto running = start({.workers = GENERATE(1, 2, 8), .window = 16, .timeout = seconds{0.1}},
                             shared.to(read), shared.to(unread));
  CHECK_THROWS_AS(read_all(read), timed_out);
  CHECK_THROWS_AS(running.wait(), timed_out);
  CHECK(taken.value() < 80);
}

TEST_CASE("promise 5: a lone item comes out while the input is open") {
  channel<int> in{0};
  channel<int> out{0};
  const auto running = start({.workers = GENERATE(1, 2, 8)}, from(in).map(unchanged).to(out));
  for (int item = 0; item < 200; ++item) {
    in.push(item);
    REQUIRE(out.pop() == item);
  }
  in.close();
  CHECK(!out.pop());
  running.wait();
}

TEST_CASE("promise 6: however a flow ends early, its blocked writers are released") {
  channel<int> in{1};
  channel<int> out{1};
  std::stop_source stop;
  std::optional running{start({.workers = GENERATE(1, 2, 8), .window = 8, .stop = stop.get_token()},
                              from(in).map(unchanged).to(out))};
  std::thread writer{[&] {
    while (in.push(1)) {
    }
  }};
  const std::string how = GENERATE("drop", "cancel", "stop", "close");
  how == "drop"     ? running.reset()
  : how == "cancel" ? running->cancel()
  : how == "stop"   ? void(stop.request_stop())
                    : out.close();
  writer.join();
  if (how == "close") {
    running->wait();
  } else {
    CHECK_THROWS_AS(read_all(out), cancelled);
    CHECK_THROWS_AS(running ? running->wait() : throw cancelled{}, cancelled);
  }
}

TEST_CASE("promise 6: a full channel that nobody reads delays no error and no timeout") {
  generator input = up_to(3);
  channel<int> out{1};
  SECTION("error") {
    const auto running = start(from(input).map(throwing_at(2)).to(out));
    CHECK(boom_from([&] { running.wait(); }) == 2);
  }
  SECTION("timeout") {
    const auto running = start({.timeout = seconds{0.02}}, from(input).map(unchanged).to(out));
    CHECK_THROWS_AS(running.wait(), timed_out);
  }
}

TEST_CASE("promise 7: flows nest, from many threads at once") {
  const options opts{.workers = GENERATE(1, 2, 8)};
  const auto total = [&](int count, const step& fn) {
    generator input = up_to(count);
    int sum = 0;
    for (const auto& row : from(input).map(fn).map(by_tens).reduce_by_key(add).collect(opts)) {
      sum += row.second;
    }
    return sum;
  };
  std::atomic<int> right{0};
  std::vector<std::jthread> threads;
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([&] {
      right += total(10, [&](int x, const std::stop_token&) { return total(x, unchanged); }) == 120;
    });
  }
  threads.clear();
  CHECK(right == 4);
}

TEST_CASE("promise 8: rows of one partition do not wait for each other") {
  counter running;
  const step meet = [&](int x, const std::stop_token&) { return running.meet(8), x; };
  CHECK(from(numbers(8)).sort().map(meet).collect({.workers = 8}) == numbers(8));
}

TEST_CASE("a step that feeds two branches runs once, and its outputs can be read in turn") {
  constexpr int count = 20'000;
  sightings seen(count);
  generator input = up_to(count);
  const auto shared = from(input).map(step{[&](int x, const std::stop_token&) {
    ++seen[static_cast<std::size_t>(x)];
    return x;
  }});
  channel<int> first{1};
  channel<int> second{1};
  const auto running = start(shared.to(first), shared.to(second));
  int matched = 0;
  while (first.pop() == matched && second.pop() == matched) {
    ++matched;
  }
  running.wait();
  CHECK(matched == count);
  CHECK(each_seen(seen, 1));
}

TEST_CASE("a closed output ends only its own branch, and ends may share a channel") {
  generator input = up_to(10'000);
  const auto shared = from(input).map(unchanged);
  channel<int> first{4};
  channel<int> second{4};
  const bool share = GENERATE(false, true);
  const auto running = start(shared.to(first), shared.to(share ? first : second));
  second.close();
  CHECK(read_all(first).size() == (share ? 20'000 : 10'000));
  running.wait();
}

TEST_CASE("options hold for the whole flow") {
  const std::vector<int> xs = numbers(1000);
  const auto sums = [&](const step& fn) {
    return from(xs).map(fn).map(by_tens).reduce_by_key(add);
  };
  report made;
  progress last;
  sums(unchanged).collect(
      {.on_progress = [&](const progress& now) { last = now; }, .report = &made});
  CHECK((made.done == 1000 && last.done == 1000 && last.total == 1000));
  CHECK(boom_from([&] { sums(throwing_at(77)).collect({.report = &made}); }) == 77);
  CHECK(made.failed_index == 77);

  const step waits = [](int x, const std::stop_token& stop) { return await_stop(stop), x; };
  CHECK_THROWS_AS(sums(waits).collect({.timeout = seconds{0.01}}), timed_out);
  CHECK_THROWS_AS(sums(unchanged).collect({.workers = 0}), std::invalid_argument);
  CHECK_THROWS_AS(sums(unchanged).collect({.retries = 1}), std::invalid_argument);

  sightings tries(xs.size());
  const step flaky = [&](int x, const std::stop_token&) {
    return ++tries[static_cast<std::size_t>(x)] == 1 && x % 100 == 0 ? throw boom{} : x;
  };
  CHECK(from(xs).map(flaky).collect({.retries = 1}) == xs);
}

} // namespace
} // namespace troupe::test
