// A channel on its own, with no job.

#include "runtime/samples.hpp"
#include "support/catch.hpp"

#include <troupe/channel.hpp>

#include <future>

namespace troupe::test {
namespace {

template <class Work>
auto meanwhile(Work work) {
  return std::async(std::launch::async, std::move(work));
}

TEST_CASE("a channel holds as many items as its capacity, in order") {
  channel<int> items{2};
  CHECK_FALSE(items.try_pop());
  CHECK(items.try_push(1));
  CHECK(items.push(2));
  CHECK_FALSE(items.try_push(3));
  CHECK(items.try_pop() == 1);
  CHECK(items.try_push(3));
  CHECK_FALSE(items.try_push(4));
  CHECK(items.pop() == 2);
  CHECK(items.pop() == 3);
  CHECK_THROWS_AS(channel<int>{-1}, std::invalid_argument);
}

TEST_CASE("a closed channel drains, and leaves a refused item with its owner") {
  channel<std::unique_ptr<int>> items{unbounded};
  items.push(std::make_unique<int>(1));
  items.close();
  auto refused = std::make_unique<int>(2);
  CHECK_FALSE(items.push(std::move(refused)));
  CHECK(refused != nullptr); // NOLINT(bugprone-use-after-move)
  CHECK(**items.pop() == 1);
  CHECK_FALSE(items.pop());
}

TEST_CASE("a failed channel throws after its last item, to every reader") {
  channel<bool> items{4};
  items.push(true);
  items.fail(std::make_exception_ptr(boom{1}));
  items.close();
  CHECK(items.pop() == true);
  CHECK(boom_from([&] { items.pop(); }) == 1);
  CHECK(boom_from([&] { items.try_pop(); }) == 1);
  CHECK(boom_from([&] { read_all(items); }) == 1);
}

TEST_CASE("a channel's range pops only what is looked at") {
  channel<int> items{8};
  std::vector<int> five = numbers(5);
  CHECK(items.push_all(five));
  CHECK(read_all(items | std::views::take(2)) == numbers(2));
  CHECK(items.try_pop() == 2);
}

TEST_CASE("an unbuffered push waits for its pop") {
  channel<std::unique_ptr<int>> items{0};
  auto item = std::make_unique<int>(7);
  CHECK_FALSE(items.try_push(std::move(item)));
  auto pushed = meanwhile([&] { return items.push(std::move(item)); });
  SECTION("and succeeds with it") {
    CHECK(**items.pop() == 7);
    CHECK(pushed.get());
  }
  SECTION("and keeps its item if the channel closes first") {
    std::this_thread::yield();
    items.close();
    CHECK_FALSE(pushed.get());
    CHECK(*item == 7); // NOLINT(bugprone-use-after-move)
    CHECK_FALSE(items.pop());
  }
}

TEST_CASE("try_push reaches a reader that waits at an unbuffered channel") {
  channel<int> items{0};
  auto popped = meanwhile([&] { return items.pop(); });
  while (!items.try_push(3)) {
    std::this_thread::yield();
  }
  CHECK(popped.get() == 3);
}

TEST_CASE("closing or a stop token releases blocked readers and writers") {
  const bool closes = GENERATE(true, false);
  channel<int> empty{1};
  channel<int> full{1};
  full.push(0);
  std::stop_source source;
  auto popped = meanwhile([&] { return empty.pop(source.get_token()); });
  auto pushed = meanwhile([&] { return full.push(1, source.get_token()); });
  std::this_thread::yield();
  if (closes) {
    empty.close();
    full.close();
  } else {
    source.request_stop();
  }
  CHECK_FALSE(popped.get());
  CHECK_FALSE(pushed.get());
  CHECK(full.try_pop() == 0);
}

TEST_CASE("many writers and readers pass each item once, in each writer's order") {
  channel<int> items{GENERATE(int64_t{0}, int64_t{1}, int64_t{7}, unbounded)};
  constexpr int writers = 3;
  constexpr int total = 3000;
  sightings seen(total);
  std::vector<std::future<bool>> writing;
  std::vector<std::future<bool>> reading;
  for (int each = 0; each < writers; ++each) {
    writing.push_back(meanwhile([&, each] {
      int x = each;
      for (; x < total && items.push(x); x += writers) {
      }
      return x >= total;
    }));
    reading.push_back(meanwhile([&] {
      std::vector<int> last(writers, -1);
      bool in_order = true;
      for (const int x : items) {
        ++seen.begin()[x];
        in_order = std::exchange(last.begin()[x % writers], x) < x && in_order;
      }
      return in_order;
    }));
  }
  CHECK(std::ranges::all_of(writing, &std::future<bool>::get));
  items.close();
  CHECK(std::ranges::all_of(reading, &std::future<bool>::get));
  CHECK(each_seen(seen, 1));
}

} // namespace
} // namespace troupe::test
