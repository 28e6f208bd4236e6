// Promises 5 to 9: nothing waits that need not, and nothing runs that need not.

#include "runtime/samples.hpp"
#include "support/catch.hpp"
#include "support/events.hpp"

#include <troupe/channel.hpp>
#include <troupe/map.hpp>
#include <troupe/stream.hpp>

#include <sys/resource.h>

#include <future>
#include <set>
#include <thread>

namespace troupe::test {
namespace {

int sum_of(int count, const task& fn, const options& opts) {
  const std::vector<int> results = map(numbers(count), fn, opts);
  return std::accumulate(results.begin(), results.end(), 0);
}

TEST_CASE("promise 5: an item comes out while a once quick iterator blocks for the next") {
  const int quick = GENERATE(0, 1, 30'000);
  counter read;
  const generator input{[&](int at) { return read.await(at > quick ? at : 0), at < quick + 20; }};
  for ([[maybe_unused]] const int x : stream(input, identity, {.workers = GENERATE(1, 2, 8)})) {
    read.add();
  }
  CHECK(read.value() == quick + 20);
}

TEST_CASE("promise 6: a reader that leaves after one result releases blocked writers") {
  channel<int> in{GENERATE(0, 4)};
  const auto write = [&] {
    int sent = 0;
    while (in.push(sent)) {
      ++sent;
    }
    return sent;
  };
  std::future<int> first = std::async(std::launch::async, write);
  std::future<int> second = std::async(std::launch::async, write);
  const options opts{.workers = GENERATE(1, 2, 8)};
  SECTION("of the channel") {
    CHECK(*stream(in, identity, opts).begin() == 0);
  }
  SECTION("of views of it") {
    const auto is_even = [](int x) { return x % 2 == 0; };
    auto evens = in | std::views::filter(is_even) | std::views::transform(identity);
    auto results = stream(std::move(evens), identity, opts);
    CHECK(*results.begin() == 0);
  }
  CHECK(first.get() + second.get() >= 1);
}

TEST_CASE("promise 7: calls nest three deep, also with one worker") {
  const options opts{.workers = GENERATE(1, 2, 8)};
  const task inner = [&](int) { return sum_of(4, identity, opts); };
  const task middle = [&](int) { return sum_of(4, inner, opts); };
  CHECK(sum_of(4, middle, opts) == 4 * 4 * 6);
}

TEST_CASE("promise 7: recursion with the default workers does not multiply threads") {
  std::mutex mutex;
  std::set<std::thread::id> threads;
  const std::function<int(int)> leaves = [&](int depth) {
    if (depth == 0) {
      const std::lock_guard lock{mutex};
      return threads.insert(std::this_thread::get_id()), 1;
    }
    return sum_of(2, [&](int) { return leaves(depth - 1); }, {});
  };
  CHECK(leaves(11) == 2048);
  CHECK(std::ssize(threads) <= 18 * usable_cpus());
}

TEST_CASE("promise 7: an inner map runs under a mutex that outer items want") {
  const options opts{.workers = GENERATE(1, 2, 8)};
  std::mutex mutex;
  const task locked = [&](int) {
    const std::lock_guard lock{mutex};
    return sum_of(100, identity, opts);
  };
  CHECK(sum_of(50, locked, opts) == 50 * 4950);
}

TEST_CASE("promise 7: calls come from many threads, and a blocked job starves none") {
  const options opts{.workers = GENERATE(1, 2, 8)};
  counter others_done;
  const task wait_for_others = [&](int x) { return others_done.await(8), x; };
  auto blocked = stream(numbers(100), wait_for_others, opts);
  std::vector<std::future<bool>> callers;
  for (int thread = 0; thread < 8; ++thread) {
    callers.push_back(std::async(std::launch::async, [&] {
      bool right = true;
      for (int round = 0; round < 20; ++round) {
        right = right && sum_of(100, identity, opts) == 4950;
      }
      return others_done.add(), right;
    }));
  }
  CHECK(std::ranges::all_of(callers, &std::future<bool>::get));
  CHECK(read_all(blocked) == numbers(100));
}

TEST_CASE("promise 8: only its own strip waits behind a slow item") {
  const int size = 100'000;
  const int slow = GENERATE(0, 50'000, 99'000);
  const options opts{.workers = GENERATE(2, 8), .window = size};
  std::atomic<int> done{0};
  counter nearly_all_done;
  const task fn = [&](int x) {
    if (x == slow) {
      nearly_all_done.await();
    }
    if (++done == size - 256) {
      nearly_all_done.add();
    }
    return x;
  };
  SECTION("of a sized input") {
    map(numbers(size), fn, {.workers = opts.workers});
  }
  SECTION("of a stream over a generator") {
    read_all(stream(up_to(size), fn, opts));
  }
  CHECK(done == size);
}

TEST_CASE("promise 9: an idle runtime wakes no thread") {
  CHECK(sum_of(1000, identity, {.workers = 8}) == 499'500);
  channel<int> in{1};
  auto waiting = stream(in, identity);
  in.push(1);
  CHECK(*waiting.begin() == 1);
  const auto switches_and_microseconds = [] {
    rusage all{};
    rusage mine{};
    getrusage(RUSAGE_SELF, &all);
    getrusage(RUSAGE_THREAD, &mine);
    const auto cpu = [](const rusage& of) {
      return (of.ru_utime.tv_sec + of.ru_stime.tv_sec) * 1'000'000 + of.ru_utime.tv_usec +
             of.ru_stime.tv_usec;
    };
    return std::pair{all.ru_nvcsw - mine.ru_nvcsw, cpu(all)};
  };
  // Idleness is no event: the sleep is the measurement. Threads may first have to settle.
  bool quiet = false;
  for (int tries = 0; tries < 20 && !quiet; ++tries) {
    const auto before = switches_and_microseconds();
    std::this_thread::sleep_for(std::chrono::milliseconds{250});
    const auto after = switches_and_microseconds();
    quiet = after.first == before.first && after.second - before.second < 2000;
  }
  CHECK(quiet);
}

} // namespace
} // namespace troupe::test
