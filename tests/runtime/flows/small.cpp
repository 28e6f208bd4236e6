// Flows and keyed calls that are too small for the graph.

#include "runtime/samples.hpp"
#include "support/catch.hpp"

#include <troupe/flow.hpp>
#include <troupe/map_reduce.hpp>

#include <thread>

namespace troupe::test {
namespace {

using sums = std::vector<std::pair<int, int>>;

/// A call over one item is small however busy the machine is.
const std::vector<int> one{7};

/// Whether a call ran its item on this thread. In the graph, this thread would be showing progress.
template <class Call>
bool stays(Call call) {
  std::thread::id ran_on;
  const auto note = [&ran_on](int x) {
    ran_on = std::this_thread::get_id();
    return x;
  };
  call(note, options{.on_progress = [](const progress&) {}});
  return ran_on == std::this_thread::get_id();
}

sums in_order(sums rows) {
  std::ranges::sort(rows);
  return rows;
}

TEST_CASE("small flows and keyed calls stay on the calling thread") {
  CHECK(stays(
      [](auto note, const options& opts) { CHECK(from(one).map(note).collect(opts) == one); }));
  CHECK(stays([](auto note, const options& opts) {
    CHECK(from(one).map(note).reduce(1, std::plus{}, opts) == 8);
  }));
  CHECK(stays([](auto note, const options& opts) {
    const auto mapper = [note](int x, auto& emit) { emit(0, note(x)); };
    const auto first = [](int, const std::vector<int>& all) { return all.front(); };
    CHECK(map_reduce<int, int>(one, mapper, first, opts) == sums{{0, 7}});
  }));
}

TEST_CASE("a flow or a mapper that takes a stop token, or is type-erased, always gets the graph") {
  CHECK_FALSE(stays([](auto note, const options& opts) {
    from(one).map([note](int x, const std::stop_token&) { return note(x); }).collect(opts);
  }));
  CHECK_FALSE(stays([](auto note, const options& opts) {
    from(one).map(std::function<int(int)>{note}).reduce(0, std::plus{}, opts);
  }));
  CHECK_FALSE(stays([](auto note, const options& opts) {
    const auto mapper = [note](int x, auto& emit, const std::stop_token&) { emit(0, note(x)); };
    map_combine<int, int>(one, mapper, std::plus{}, opts);
  }));
}

TEST_CASE("a small keyed call that turns dear, or throws, ends as a large one does") {
  enum class turn { none, dear, bad };
  const auto run = [](turn at_first) {
    const auto mapper = [at_first](int x, auto& emit) {
      if (x == 0 && at_first == turn::bad) {
        throw boom{5};
      }
      for (int i = x == 0 && at_first == turn::dear ? 200'000 : 0; i > 0; --i) {
        emit(i % 2, 0);
      }
      emit(x % 2, x);
    };
    return in_order(map_combine<int, int>(numbers(10), mapper, std::plus{}));
  };
  for (int round = 0; round < 20; ++round) {
    const bool dear = round % 5 == 4;
    CHECK(run(dear ? turn::dear : turn::none) == sums{{0, 20}, {1, 25}});
    CHECK(boom_from([&] { run(turn::bad); }) == 5);
  }
}

} // namespace
} // namespace troupe::test
