// Keyed calls and every step of a flow against a serial model, wherever the workers are.

#include "runtime/samples.hpp"
#include "support/catch.hpp"
#include "support/place.hpp"
#include "support/temp_folder.hpp"

#include <troupe/lines.hpp>
#include <troupe/map_reduce.hpp>

#include <map>
#include <random>
#include <set>

namespace troupe::test {
namespace {

using keyed = std::pair<std::string, int>;
using table = std::vector<keyed>;
using groups = std::map<std::string, std::vector<int>>;
using maybe = std::optional<int>;

/// Keys of every length around the 15 bytes that are held in place, some with a zero byte.
table random_table(std::mt19937& random) {
  const auto rows = std::array{0U, 1U, 40U, 700U, 4200U}[random() % 5];
  const auto keys = std::array{rows / 4 + 1, rows + 1, 1000U}[random() % 3];
  table made;
  while (made.size() < rows) {
    const auto key = random() % keys;
    made.emplace_back(key == 0 ? "" : std::string(key % 20, char(key % 3)) + std::to_string(key),
                      static_cast<int>(random() % 9) - 4);
  }
  return made;
}

template <class T>
std::vector<T> sorted(std::vector<T> rows) {
  std::sort(rows.begin(), rows.end());
  return rows;
}

groups grouped(const table& rows) {
  groups model;
  for (const auto& [key, value] : sorted(rows)) {
    model[key].push_back(value);
  }
  return model;
}

table summed(const table& rows) {
  std::map<std::string, int> model;
  for (const auto& [key, value] : rows) {
    model[key] += value;
  }
  return {model.begin(), model.end()};
}

using joined = std::vector<std::tuple<std::string, maybe, maybe>>;

joined join_model(const table& left, const table& right, bool keep_left, bool keep_right) {
  const groups lefts = grouped(left);
  const groups rights = grouped(right);
  joined model;
  for (const auto& [key, value] : left) {
    if (rights.contains(key)) {
      for (const int partner : rights.at(key)) {
        model.emplace_back(key, value, partner);
      }
    } else if (keep_left) {
      model.emplace_back(key, value, std::nullopt);
    }
  }
  for (const auto& [key, value] : right) {
    if (keep_right && !lefts.contains(key)) {
      model.emplace_back(key, std::nullopt, value);
    }
  }
  return sorted(model);
}

template <class Rows>
joined widened(const Rows& rows) {
  return sorted(joined(rows.begin(), rows.end()));
}

/// Checks a property on seeded tables, at 1, 2 and 8 workers.
void for_random_tables(void (*check)(const table&, const table&, const options&)) {
  for (unsigned seed = 0; seed < 15; ++seed) {
    CAPTURE(seed);
    std::mt19937 random{seed};
    const table left = random_table(random);
    const table right = random_table(random);
    check(left, right, {.workers = std::array{1, 2, 8}[seed % 3]});
  }
}

constexpr auto emit_row = [](const keyed& row, auto& emit) {
  emit(std::string_view{row.first}, row.second);
};

TEST_CASE("promise 1: map_reduce and map_combine give what a std::map gives") {
  for_random_tables([](const table& rows, const table&, const options& opts) {
    const auto total = [](const std::string&, std::vector<int> values) {
      return std::accumulate(values.begin(), values.end(), 0);
    };
    CHECK((sorted(map_reduce<std::string, int>(here(), rows, emit_row, total, opts)) ==
           summed(rows)));
    CHECK((sorted(map_combine<std::string, int>(here(), rows, emit_row, std::plus{}, opts)) ==
           summed(rows)));
  });
}

TEST_CASE("promise 1: unkeyed steps give what the serial loop gives, in order") {
  for_random_tables([](const table& rows, const table&, const options& opts) {
    std::vector<int> values;
    std::vector<int> model;
    for (const auto& [key, value] : rows) {
      values.push_back(value);
      model.insert(model.end(), value > 0 ? value : 0, value);
    }
    const auto all = from(here(), rows).map([](const keyed& row) { return row.second; });
    const auto repeated = all.filter([](int value) { return value > 0; }).flat_map([](int value) {
      return std::vector(value, value);
    });
    CHECK(all.collect(opts) == values);
    CHECK(repeated.collect(opts) == model);
    CHECK(repeated.reduce(1000L, std::plus{}, opts) ==
          std::reduce(model.begin(), model.end(), 1000L));
  });
}

TEST_CASE("promise 1: steps on one input give what a std::map gives") {
  for_random_tables([](const table& rows, const table&, const options& opts) {
    const auto source = from(here(), rows);
    CHECK((sorted(source.reduce_by_key(std::plus{}).collect(opts)) == summed(rows)));

    groups found;
    for (auto& [key, values] : source.group_by_key().collect(opts)) {
      REQUIRE(found.emplace(key, sorted(values)).second);
    }
    CHECK((found == grouped(rows)));

    const std::set<keyed> unique(rows.begin(), rows.end());
    CHECK((source.distinct().sort().collect(opts) == table(unique.begin(), unique.end())));
  });
}

TEST_CASE("promise 1: sort keeps equal rows in order") {
  using numbered = std::pair<int, int>;
  constexpr auto by_key = [](numbered a, numbered b) { return a.first > b.first; };
  const int keys = GENERATE(1, 7, 100'000);
  std::mt19937 random{1};
  std::vector<numbered> rows;
  for (int i = 0; i < 30'000; ++i) {
    rows.emplace_back(random() % keys, i);
  }
  const auto found = from(here(), rows).sort(by_key).collect();
  std::ranges::stable_sort(rows, by_key);
  CHECK((found == rows));
}

TEST_CASE("promise 1: steps on two inputs give what nested loops give") {
  for_random_tables([](const table& left, const table& right, const options& opts) {
    const auto a = from(here(), left);
    const auto b = from(here(), right);
    CHECK((widened(a.join(b).collect(opts)) == join_model(left, right, false, false)));
    CHECK((widened(a.left_join(b).collect(opts)) == join_model(left, right, true, false)));
    CHECK((widened(a.right_join(b).collect(opts)) == join_model(left, right, false, true)));
    CHECK((widened(a.outer_join(b).collect(opts)) == join_model(left, right, true, true)));

    groups lefts;
    groups rights;
    for (auto& [key, from_left, from_right] : a.cogroup(b).collect(opts)) {
      REQUIRE(from_left.size() + from_right.size() > 0);
      REQUIRE((from_left.empty() || lefts.emplace(key, sorted(from_left)).second));
      REQUIRE((from_right.empty() || rights.emplace(key, sorted(from_right)).second));
    }
    CHECK((lefts == grouped(left) && rights == grouped(right)));
  });
}

TEST_CASE("promise 1: a join that shares out a hot key loses and repeats no row") {
  const std::string hot = "a key too long to be held in place";
  table left;
  table right{{hot, -1}};
  for (int i = 0; i < 35'000; ++i) {
    left.emplace_back(i < 2000 ? std::to_string(i) : hot, i);
    if (i >= 1000 && i < 3000) {
      right.emplace_back(std::to_string(i), -i);
    }
  }
  if (GENERATE(false, true)) {
    left.swap(right);
  }
  const auto a = from(here(), left);
  const auto b = from(here(), right);
  CHECK((widened(a.join(b).collect()) == join_model(left, right, false, false)));
  CHECK((widened(a.left_join(b).collect()) == join_model(left, right, true, false)));
  CHECK((widened(a.right_join(b).collect()) == join_model(left, right, false, true)));
}

TEST_CASE("one channel is split, joined and read from two channels") {
  channel<int> ch{unbounded};
  auto source = from(here(), ch);
  auto left = source.map([](int t) { return std::pair{t, t * 2}; });
  auto right = source.map([](int t) { return std::pair{t, t * 3}; });
  channel<std::tuple<int, int, int>> both{64};
  channel<int> copies{unbounded};
  auto running =
      start({.workers = GENERATE(1, 2, 8)}, left.join(right).to(both), source.to(copies));

  ch.push(0);
  CHECK(copies.pop() == 0);
  CHECK(!both.try_pop());
  std::vector<std::tuple<int, int, int>> model{{0, 0, 0}};
  for (int t = 1; t < 5000; ++t) {
    ch.push(t);
    model.emplace_back(t, t * 2, t * 3);
  }
  ch.close();
  CHECK((sorted(read_all(both)) == model));
  CHECK(read_all(copies).size() == 4999);
  running.wait();
}

TEST_CASE("an error in a step fails every output, while the input is open") {
  channel<int> in{8};
  channel<int> results{8};
  channel<int> copies{8};
  const auto source = from(here(), in);
  const auto refuse = [](int) -> int { throw std::runtime_error{"no good"}; };
  const auto running = start(source.map(refuse).to(results), source.to(copies));
  in.push(1);
  CHECK_THROWS_WITH(running.wait(), contains("no good"));
  CHECK_THROWS_WITH(read_all(results), contains("no good"));
  CHECK_THROWS_WITH(read_all(copies), contains("no good"));
  CHECK(!in.push(2));
}

TEST_CASE("lines go through the workers and into a file") {
  const temp_folder folder;
  std::string text;
  std::string sizes;
  for (std::size_t line = 0; line < 3000; ++line) {
    text += std::string(line % 200, 'x') + "\r\n";
    sizes += std::to_string(line % 200) + '\n';
  }
  from(here(), lines(folder.write("in", text)))
      .map([](const std::string& line) { return line.size(); })
      .write_lines(folder.path("out"));
  CHECK(read_file(folder.path("out")) == sizes);
}

} // namespace
} // namespace troupe::test
