// The kinds of row, key and function that flows take.

#include "runtime/samples.hpp"
#include "support/catch.hpp"

#include <troupe/flow.hpp>
#include <troupe/map_reduce.hpp>

#include <generator>
#include <map>

namespace troupe::test {
namespace {

TEST_CASE("a step may return views or a generator that refer to its row") {
  using entry = std::pair<int, std::string>;
  const std::map<int, std::string> texts{{1, std::string(100, 'a')}, {2, std::string(100, 'b')}};
  const auto letters = [](const entry& row) -> std::generator<char> {
    const std::string over_a_freed_copy(100, '?');
    for (const char letter : row.second) {
      co_yield letter;
    }
  };
  CHECK(std::ranges::equal(from(texts).flat_map(letters).collect(), texts.at(1) + texts.at(2)));

  const auto text_of = [](const entry& row) { return std::string_view{row.second}; };
  const auto copied = [](std::string_view text) { return std::string{text}; };
  CHECK(from(texts).map(text_of).map(copied).collect() == std::vector{texts.at(1), texts.at(2)});

  const std::vector<std::string> words{texts.at(1)};
  const auto marked = [](std::string& word) { return std::string_view{word += '!'}; };
  CHECK(std::ranges::equal(from(words).flat_map(marked).collect(), words[0] + '!'));
}

TEST_CASE("rows may be move-only, and none is left behind") {
  {
    std::vector<std::pair<bool, tracked>> rows;
    for (int i = 0; i < 3000; ++i) {
      rows.emplace_back(i % 3 == 0, i);
    }
    const auto by_key = from(std::move(rows)).group_by_key().sort([](const auto& a, const auto& b) {
      return a.first < b.first;
    });
    const auto found = by_key.collect();
    REQUIRE(found.size() == 2);
    CHECK((found[0].second.size() == 2000 && found[1].second.size() == 1000));
    CHECK_THROWS_WITH(by_key.collect(), contains("only once"));
  }
  CHECK(tracked::alive == 0);
}

TEST_CASE("an input may be a map, and an output an aggregate of the row's fields") {
  struct stock {
    std::string name;
    long count;
  };
  const std::map<std::string, int> counts{{"b", 2}, {"a", 1}};
  channel<stock> out{2};
  start({.ordered = false}, from(counts).sort(std::greater{}).to(out)).wait();
  CHECK(out.pop()->name == "b");
  CHECK(out.pop()->count == 1);
}

TEST_CASE("rows may be bool, and a step may have a state for each worker") {
  const auto is_odd = per_worker([] { return 2; }, [](int& base, int x) { return x % base == 1; });
  CHECK(from(numbers(9)).map(is_odd).distinct().sort().collect() == std::vector{false, true});
}

TEST_CASE("a key may be a tuple, and values may combine in place") {
  using cell = std::tuple<int, std::string>;
  const auto found = map_combine<cell, std::string>(
      numbers(100), [](int x, auto& emit) { emit({x % 2, "all"}, "x"); },
      [](std::string& into, const std::string& more) { into += more; });
  const std::string fifty(50, 'x');
  CHECK((std::map(found.begin(), found.end()) ==
         std::map<cell, std::string>{{{0, "all"}, fifty}, {{1, "all"}, fifty}}));
}

TEST_CASE("reduce gives its function's type, and only init for no rows") {
  CHECK(from(std::vector{0.5, 0.25}).reduce(1, std::plus{}) == 1.75);
  CHECK(from(std::vector<double>{}).reduce(1, std::plus{}) == 1);
}

TEST_CASE("reduce is exact with a function that cannot join two results") {
  const auto many = from(std::vector(100'000, 1'000'000));
  CHECK(many.reduce(0L, [](long sum, int x) { return sum + x; }) == 100'000'000'000);
  CHECK(many.reduce(std::string{}, [](std::string& text, int) { text += 'x'; }).size() == 100'000);
}

TEST_CASE("rows that start with text sort by its bytes") {
  const std::string prefix = GENERATE("", "https://example.org/");
  std::vector<std::pair<std::string, int>> rows;
  for (int i = 0; i < 10'000; ++i) {
    std::string text = prefix;
    for (int digits = i * 7919 % 6007; digits > 0; digits /= 3) {
      text.append(2, "\0a\xFF"[digits % 3]);
    }
    rows.emplace_back(text, -i);
  }
  const auto found = from(rows).sort().collect();
  std::ranges::sort(rows);
  CHECK((found == rows));
}

TEST_CASE("no step changes the container that a flow reads") {
  const auto source = from(std::vector<std::string>{"a"});
  CHECK(
      source.map([](auto&& text) { return std::forward<decltype(text)>(text); }).collect().at(0) ==
      "a");
  const auto marked = source.map([](std::string& text) { return text += '!'; });
  CHECK(marked.collect().at(0) == "a!");
  CHECK(marked.collect().at(0) == "a!");
}

TEST_CASE("a flow runs nothing before its end, and dot shows a shared step once") {
  bool ran = false;
  const auto pairs = from(numbers(3)).map([&](int x) { return ran = true, std::pair{x, x}; });
  CHECK(pairs.join(pairs.distinct()).dot() == R"(digraph flow {
  n0 [label="from"];
  n1 [label="map"];
  n0 -> n1;
  n2 [label="distinct"];
  n1 -> n2;
  n3 [label="join"];
  n1 -> n3;
  n2 -> n3;
}
)");
  CHECK(!ran);
}

} // namespace
} // namespace troupe::test
