// What every call gives, wherever its workers are.

#include "runtime/samples.hpp"
#include "support/catch.hpp"
#include "support/place.hpp"

#include <troupe/aggregate.hpp>
#include <troupe/channel.hpp>
#include <troupe/for_each.hpp>
#include <troupe/map.hpp>
#include <troupe/stream.hpp>

#include <algorithm>
#include <list>

namespace troupe::test {
namespace {

constexpr auto triple = [](int x) { return int64_t{x} * 3; };
constexpr auto refuse_700 = [](int x) {
  if (x == 700) {
    throw std::runtime_error{"item 700 is bad"};
  }
  return x;
};
constexpr auto zero = [] { return int64_t{0}; };
constexpr auto add_to = [](int64_t& sum, int64_t x) { sum += x; };

std::vector<int64_t> tripled(int count) {
  std::vector<int64_t> all;
  std::ranges::transform(numbers(count), std::back_inserter(all), triple);
  return all;
}

TEST_CASE("promise 1: every call gives what the serial loop gives") {
  const int workers = GENERATE(1, 2, 8);
  const int size = GENERATE(0, 1, 2, 257, 20'000);
  CAPTURE(workers, size);
  const std::vector<int> xs = numbers(size);
  const std::vector<int64_t> expected = tripled(size);
  const int64_t sum = int64_t{size} * (size - 1) / 2;
  report made;
  const options opts{.workers = workers, .report = &made};

  CHECK(map(here(), xs, triple, opts) == expected);
  CHECK(map(here(), up_to(size), triple, opts) == expected);
  CHECK(read_all(stream(here(), xs, triple, opts)) == expected);
  CHECK(read_all(stream(here(), up_to(size), triple, opts)) == expected);
  CHECK(aggregate(here(), xs, zero, add_to, add_to, opts) == sum);
  CHECK(aggregate(here(), up_to(size), zero, add_to, add_to, opts) == sum);
  for_each(here(), xs, triple, opts);
  CHECK(made.done == size);

  auto unordered = read_all(stream(here(), xs, triple, {.workers = workers, .ordered = false}));
  std::ranges::sort(unordered);
  CHECK(unordered == expected);
}

TEST_CASE("a fixed batch or window changes no result") {
  const auto [batch, window] = GENERATE(std::pair{1, 1}, std::pair{1, 50}, std::pair{7, 7},
                                        std::pair{7, 20}, std::pair{5000, 5000});
  CAPTURE(batch, window);
  const std::vector<int> xs = numbers(500);
  for (const options& opts : {options{.batch = batch}, options{.window = window},
                              options{.workers = 3, .batch = batch, .window = window}}) {
    CHECK(map(here(), xs, triple, opts) == tripled(500));
    CHECK(read_all(stream(here(), up_to(500), triple, opts)) == tripled(500));
    CHECK(aggregate(here(), up_to(500), zero, add_to, add_to, opts) == 500 * 499 / 2);
  }
}

TEST_CASE("map gives bools, and strings from a list") {
  const options opts{.workers = GENERATE(1, 2, 8)};
  const auto is_third = [](int x) { return x % 3 == 0; };
  std::vector<bool> expected;
  std::ranges::transform(numbers(30'000), std::back_inserter(expected), is_third);
  CHECK(map(here(), numbers(30'000), is_third, opts) == expected);
  CHECK(map(here(), numbers(30'000), is_third, {.workers = opts.workers, .batch = 77}) == expected);
  CHECK(map(here(), std::list{3, 4, 6}, is_third, opts) == std::vector{true, false, true});
  CHECK(map(here(), numbers(0), is_third, opts).empty());

  const std::list<std::string> words{"one", "", std::string(100, 'x')};
  const auto exclaim = [](const std::string& word) { return word + '!'; };
  CHECK(map(here(), words, exclaim, opts) ==
        std::vector<std::string>{"one!", "!", std::string(100, 'x') + '!'});
}

TEST_CASE("promise 2: an item's error stops the call, and the report names the item") {
  report made;
  const options opts{.workers = GENERATE(1, 2, 8), .report = &made};
  CHECK_THROWS_WITH(map(here(), numbers(5000), refuse_700, opts), contains("item 700 is bad"));
  CHECK(made.failed_index == 700);
  CHECK(made.done < 5000);
}

TEST_CASE("promise 2: an ordered stream delivers a prefix with no gaps before its error") {
  auto results = stream(here(), endless(), refuse_700, {.workers = GENERATE(1, 2, 8)});
  std::vector<int> got;
  CHECK_THROWS_WITH(std::ranges::copy(results, std::back_inserter(got)), contains("item 700"));
  CHECK(got.size() <= 700);
  CHECK(got == numbers(static_cast<int>(got.size())));
}

TEST_CASE("try_map and try_stream keep going after an error") {
  const options opts{.workers = GENERATE(1, 2, 8)};
  const std::vector<int> xs = numbers(1000);
  for (const auto& outcomes : {try_map(here(), xs, refuse_700, opts),
                               read_all(try_stream(here(), xs, refuse_700, opts))}) {
    REQUIRE(outcomes.size() == 1000);
    CHECK(std::ranges::all_of(xs, [&](int x) {
      const outcome<int>& each = outcomes.begin()[x];
      return each.index() == x && (x == 700 ? !each.has_value() : each.value() == x);
    }));
    CHECK_THROWS_WITH(std::rethrow_exception(outcomes[700].error()), contains("item 700"));
    CHECK_THROWS_WITH(outcomes[700].value(), contains("item 700"));
  }
}

TEST_CASE("promise 5: a lone item in an idle stream comes out at once") {
  channel<int> in{64};
  auto results = stream(here(), in, triple, {.workers = GENERATE(1, 2, 8)});
  auto at = results.begin();
  for (int x = 0; x < 5000; ++x, ++at) { // Batches grow meanwhile.
    in.push(x);
    if (*at != triple(x)) {
      FAIL("item " << x << " gave " << *at);
    }
  }
  in.close();
  CHECK(at == results.end());
}

TEST_CASE("promise 6: taking ten from an endless source ends the job") {
  std::vector<int64_t> got;
  for (const int64_t each :
       stream(here(), endless(), triple, {.workers = GENERATE(1, 2, 8)}) | std::views::take(10)) {
    got.push_back(each);
  }
  CHECK(got == tripled(10));
}

TEST_CASE("a stop token and a timeout end an endless call") {
  std::stop_source source;
  const generator stopping{[&](int at) { return at != 1000 || source.request_stop(); }};
  CHECK_THROWS_AS(for_each(here(), stopping, triple, {.stop = source.get_token()}), cancelled);
  CHECK_THROWS_AS(for_each(here(), endless(), triple, {.timeout = std::chrono::milliseconds{20}}),
                  timed_out);
}

} // namespace
} // namespace troupe::test
