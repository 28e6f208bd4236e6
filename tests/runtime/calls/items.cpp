// The kinds of input, item, result and function that local calls take.

#include "runtime/samples.hpp"
#include "support/catch.hpp"
#include "support/events.hpp"

#include <troupe/aggregate.hpp>
#include <troupe/channel.hpp>
#include <troupe/for_each.hpp>
#include <troupe/map.hpp>
#include <troupe/stream.hpp>

#include <list>
#include <map>
#include <sstream>
#include <thread>

namespace troupe::test {
namespace {

std::vector<tracked> tracked_numbers(int count) {
  std::vector<tracked> all;
  for (const int each : numbers(count)) {
    all.emplace_back(each);
  }
  return all;
}

TEST_CASE("for_each changes items in place") {
  const options opts{.workers = GENERATE(1, 2, 8)};
  std::vector<int> array = numbers(10'000);
  std::list<int> list(array.begin(), array.end());
  const auto negate = [](int& x) { x = -x; };
  for_each(array, negate, opts);
  for_each(list, negate, opts);
  CHECK(std::ranges::equal(array, numbers(10'000), {}, std::negate{}));
  CHECK(std::ranges::equal(list, array));

  std::map<int, int> table{{1, 0}, {2, 0}};
  const auto fill_in = [](auto& entry) { entry.second = entry.first * 10; };
  for_each(table, fill_in, opts);
  CHECK(table == std::map<int, int>{{1, 10}, {2, 20}});

  std::vector<bool> bits(10'000);
  const auto set = [](auto bit) { bit = true; };
  for_each(bits, set, opts);
  CHECK(bits == std::vector<bool>(10'000, true));
}

TEST_CASE("for_each_batch covers every item once, in batches of the size asked for") {
  std::vector<int> xs(1003);
  std::atomic<int> short_batches{0};
  const auto bump = [&](auto batch) {
    short_batches += batch.size() != 100;
    for (int& x : batch) {
      ++x;
    }
  };
  for_each_batch(xs, bump, {.workers = GENERATE(1, 2, 8), .batch = 100});
  CHECK(short_batches == 1);
  for_each_batch(xs, bump);
  for_each_batch(xs, bump);
  CHECK(xs == std::vector<int>(1003, 3));
}

TEST_CASE("move-only items and results need no default constructor, and none leaks") {
  const int bad = GENERATE(-1, 0, 1500);
  const options opts{.workers = GENERATE(1, 2, 8)};
  const auto pass_on = [bad](tracked item) {
    return item.value == bad ? throw boom{bad} : std::move(item);
  };
  const auto check = [&](const std::function<std::vector<tracked>()>& call) {
    const auto thrown = boom_from([&] {
      const std::vector<tracked> results = call();
      CHECK(std::ranges::equal(results, numbers(3000), {}, &tracked::value));
    });
    CHECK(thrown.value_or(-1) == bad);
    CHECK(tracked::alive == 0);
  };
  check([&] { return map(tracked_numbers(3000), pass_on, opts); });
  check([&] { return read_all(stream(tracked_numbers(3000), pass_on, opts)); });
  check([&] {
    const auto wrap = [](int x) { return tracked{x}; };
    return map(stream(up_to(3000), wrap, opts), pass_on, opts);
  });
  check([&] {
    channel<tracked> in{unbounded};
    std::vector<tracked> items = tracked_numbers(3000);
    in.push_all(items);
    in.close();
    return map(in, pass_on, opts);
  });
}

TEST_CASE("small calls over a list destroy each stored item once, wherever they stop") {
  const std::vector<int> xs = numbers(60);
  const std::list<int> list(xs.begin(), xs.end());
  const auto items = list | std::views::transform([](int x) { return tracked{x}; });
  for (int bad = 99; bad >= 0; --bad) { // The first rounds show that the function is quick.
    const auto value_of = [bad](const tracked& item) {
      return item.value == bad ? throw boom{bad} : item.value;
    };
    report made;
    const auto thrown = boom_from([&] {
      const std::vector<int> values = map(items, value_of, {.report = &made});
      CHECK(values == xs);
    });
    CHECK(thrown == (bad < 60 ? std::optional{bad} : std::nullopt));
    CHECK(made.failed_index == thrown);
    REQUIRE(tracked::alive == 0);
  }
}

TEST_CASE("an lvalue container keeps its items when the function takes them by value") {
  std::vector<std::string> words(100, std::string(50, 'w'));
  const auto consume = [](std::string word) { return word; };
  CHECK(map(words, consume) == words);
  CHECK(read_all(stream(words, consume)) == words);
  CHECK(words.front().size() == 50);
}

TEST_CASE("an rvalue pair of iterators does not own the items that it refers to") {
  struct slice {
    [[nodiscard]] std::string* begin() const { return first; }
    [[nodiscard]] std::string* end() const { return first + 1; }
    std::string* first;
  };
  std::string word(50, 'w');
  map(slice{&word}, [](std::string taken) { return taken; });
  CHECK(word.size() == 50);
}

TEST_CASE("a struct that only seems copyable is moved, and one that is copyable is retried") {
  struct owner {
    int id = 0;
    std::optional<std::string> name = {};
    std::vector<std::unique_ptr<owner>> parts = {};
  };
  struct tree {
    std::optional<std::string> name;
    std::function<void()> action;
    std::vector<tree> branches;
  };
  static_assert(!detail::copyable<std::vector<owner>> && detail::copyable<tree>);
  const auto id_of = [](owner taken) { return taken.id; };
  CHECK(map(std::vector<owner>(2), id_of) == std::vector{0, 0});
  const auto count = [](tree taken) { return taken.branches.size(); };
  CHECK(map(std::vector<tree>(1), count, {.retries = 1}).front() == 0);
}

TEST_CASE("views are inputs, also those that reuse their item") {
  const auto is_odd = [](int x) { return x % 2 != 0; };
  CHECK(map(std::views::iota(0, 7) | std::views::filter(is_odd), identity) == std::vector{1, 3, 5});
  CHECK(read_all(stream(std::views::iota(0), identity) | std::views::take(3)) == numbers(3));
  std::istringstream text{"to be or not"};
  CHECK(map(std::views::istream<std::string>(text), &std::string::size) ==
        std::vector<std::size_t>{2, 2, 2, 3});
}

TEST_CASE("per_worker makes one state a worker, and destroys it on that worker's thread") {
  const int workers = GENERATE(1, 2, 8);
  struct state {
    explicit state(counter& ended) : destroyed{ended} {}
    state(const state&) = delete;
    ~state() { destroyed.add(owner == std::this_thread::get_id() ? 1 : 1000); }
    counter& destroyed;
    std::thread::id owner = std::this_thread::get_id();
  };
  counter made;
  counter destroyed;
  const auto init = [&] {
    made.meet(workers);
    return state{destroyed};
  };
  const auto is_mine = [](state& mine, int) { return mine.owner == std::this_thread::get_id(); };
  CHECK(map(numbers(5000), per_worker(init, is_mine), {.workers = workers}) ==
        std::vector<bool>(5000, true));
  CHECK(made.value() == workers);
  CHECK(destroyed.value() == workers);
}

TEST_CASE("aggregate takes move-only states") {
  const auto init = [] { return tracked{0}; };
  const auto step = [](tracked& sum, int x) { sum.value += x; };
  const auto merge = [](tracked& into, tracked&& from) { into.value += from.value; };
  CHECK(aggregate(numbers(1000), init, step, merge, {.workers = GENERATE(1, 2, 8)}).value ==
        499'500);
  CHECK(tracked::alive == 0);
}

TEST_CASE("a channel's error reaches a job after its last item") {
  channel<int> in{unbounded};
  std::vector<int> xs = numbers(100);
  in.push_all(xs);
  in.fail(std::make_exception_ptr(boom{4}));
  std::vector<int> got;
  auto results = GENERATE(true, false) ? stream(in, identity)
                                       : stream(in | std::views::transform(identity), identity);
  CHECK(boom_from([&] { std::ranges::copy(results, std::back_inserter(got)); }) == 4);
  CHECK(got == numbers(100));
}

TEST_CASE("a job that ends early puts its unstarted items back") {
  channel<int> in{unbounded};
  std::vector<int> xs = numbers(50'000);
  in.push_all(xs);
  sightings seen(xs.size());
  const task note = [&](int x) { return ++seen.begin()[x], x == 20'000 ? throw boom{x} : x; };
  CHECK(boom_from([&] { for_each(in, note, {.workers = GENERATE(1, 2, 8)}); }) == 20'000);
  CHECK_FALSE(in.push(0));
  const std::vector<int> rest = read_all(in);
  CHECK(std::ranges::is_sorted(rest));
  for (const int x : rest) {
    ++seen.begin()[x];
  }
  CHECK(each_seen(seen, 1));
}

TEST_CASE("a job that reads a part of a channel to its end leaves the channel open") {
  channel<int> in{8};
  in.push(1);
  CHECK(map(in | std::views::take(1), identity) == std::vector{1});
  CHECK(in.push(2));
}

TEST_CASE("stepping past a result frees its credit") {
  channel<int> in{0};
  auto results = stream(in, identity, {.window = 1});
  auto at = results.begin();
  for (int x = 0; x < 10; ++x, ++at) {
    in.push(x);
    CHECK(*at == x);
  }
}

TEST_CASE("two jobs share a channel, which stays open until the last has ended") {
  channel<int> in{0};
  auto staying = stream(in, identity);
  static_cast<void>(stream(in, identity));
  CHECK(in.push(7));
  CHECK(*staying.begin() == 7);
}

} // namespace
} // namespace troupe::test
