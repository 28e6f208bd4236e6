// Standard views whose items are stand-ins or parts of something else, and coroutines.

#include "runtime/samples.hpp"
#include "support/catch.hpp"
#include "support/events.hpp"

#include <troupe/channel.hpp>
#include <troupe/for_each.hpp>
#include <troupe/map.hpp>

#include <expected>
#include <generator>
#include <list>

namespace troupe::test {
namespace {

std::generator<int> counted_to(int count) {
  for (int x = 0; x < count; ++x) {
    co_yield x;
  }
}

TEST_CASE("changes through zip and enumerate reach the containers") {
  const options opts{.workers = GENERATE(1, 2, 8)};
  std::list<int> list(10'000);
  const auto number = [](auto row) { std::get<1>(row) = static_cast<int>(std::get<0>(row)); };
  for_each(std::views::enumerate(list), number, opts);
  CHECK(std::ranges::equal(list, numbers(10'000)));

  std::vector<bool> bits(100'000);
  report made;
  for_each(std::views::zip(std::views::repeat(true), bits), number,
           {.workers = opts.workers, .report = &made});
  CHECK(bits == std::vector<bool>(100'000, true));
  CHECK(made.workers.size() == 1);
}

TEST_CASE("parts of a single-pass range arrive whole, as vectors") {
  const auto keep = [](std::vector<int> part) { return part; };
  const auto parts =
      map(counted_to(10'001) | std::views::chunk(10), keep, {.workers = GENERATE(1, 2, 8)});
  CHECK(parts.size() == 1001);
  CHECK(std::ranges::equal(std::views::join(parts), numbers(10'001)));

  const auto nested =
      map(counted_to(5) | std::views::chunk(2) | std::views::chunk(2), std::identity{});
  CHECK(nested == std::vector<std::vector<std::vector<int>>>{{{0, 1}, {2, 3}}, {{4}}});
}

TEST_CASE("a container zipped with a single-pass range keeps its items, and gets the changes") {
  channel<std::unique_ptr<int>> in{unbounded};
  in.push(std::make_unique<int>(7));
  in.close();
  std::vector<std::string> names{"item "};
  for_each(std::views::zip(in, names),
           [](auto row) { std::get<1>(row) += std::to_string(*std::get<0>(row)); });
  CHECK(names.front() == "item 7");
}

TEST_CASE("a zipped or chunked channel's error comes after its last item") {
  channel<int> in{unbounded};
  std::vector<int> xs = numbers(100);
  in.push_all(xs);
  in.fail(std::make_exception_ptr(boom{4}));
  counter seen;
  const bool zipped = GENERATE(true, false);
  const auto read = [&] {
    zipped ? for_each(std::views::zip(std::views::iota(0), in), [&](auto) { seen.add(); })
           : for_each(in | std::views::chunk(30), [&](auto part) { seen.add(std::ssize(part)); });
  };
  CHECK(boom_from(read) == 4);
  CHECK(seen.value() == 100);
}

TEST_CASE("promise 6: an error releases the writers of zipped channels") {
  channel<int> left{1};
  channel<int> right{1};
  left.push(1);
  right.push(2);
  const auto refuse = [](std::tuple<int, int> row) { throw boom{std::get<1>(row)}; };
  CHECK(boom_from([&] { for_each(std::views::zip(left, right), refuse); }) == 2);
  CHECK_FALSE(left.push(3));
  CHECK_FALSE(right.push(3));
}

static_assert(detail::copyable<std::vector<std::expected<void, std::string>>>);

TEST_CASE("promise 6: an error ends a job whose generator waits on a channel") {
  channel<int> in{1};
  in.push(4);
  counter waiting;
  const auto relay = [&]() -> std::generator<int> {
    for (const int x : in) {
      co_yield x;
      waiting.add();
    }
  };
  const task refuse = [&](int x) -> int {
    waiting.await(1);
    throw boom{x};
  };
  CHECK(boom_from([&] { map(relay(), refuse); }) == 4);
}

} // namespace
} // namespace troupe::test
