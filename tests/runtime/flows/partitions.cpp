// Hashing, and the mappers' combiner in each of its modes.

#include "support/catch.hpp"

#include <troupe/map_reduce.hpp>

#include <set>

namespace troupe::detail {
namespace {

TEST_CASE("sequential, negative and strided keys spread evenly over partitions and slots") {
  const std::int64_t stride =
      GENERATE(as<std::int64_t>{}, 1, -1, 256, 1000, 1 << 16, std::int64_t{1} << 32, -(1L << 44));
  CAPTURE(stride);
  constexpr std::int64_t share = 200;
  std::vector<int> by_partition(partition_count);
  std::vector<int> by_slot(partition_count);
  for (std::int64_t i = 0; i < share * std::ssize(by_slot); ++i) {
    const std::uint64_t hash = hash_key(i * stride);
    ++by_partition[hash >> (64 - partition_bits)];
    ++by_slot[hash % partition_count];
  }
  CHECK(std::ranges::max(by_partition) < share * 3 / 2);
  CHECK(std::ranges::max(by_slot) < share * 3 / 2);
}

TEST_CASE("short text of any length is packed whole") {
  const std::string bytes = "\xF1\xF2\xF3\xF4\xF5\xF6\xF7\xF8\xF9\xFA\xFB\xFC\xFD\xFE\xFF";
  std::set<std::uint64_t> hashes;
  for (std::size_t size = 0; size <= short_text::capacity; ++size) {
    const std::vector<char> exact(bytes.data(), bytes.data() + size);
    CHECK(text_key{short_text::pack({exact.data(), size})}.view() == bytes.substr(0, size));
    CHECK(hashes.insert(short_text::pack(std::string(size, '\0')).hash()).second);
  }
}

TEST_CASE("a combiner's memory follows its keys, also when they start out all new") {
  static constexpr int keys = 150'000;
  constexpr int rows = 20 * keys;
  const int period = GENERATE(1, keys);
  const auto plus = [](int& into, int value) { into += value; };
  combiner<int, int> state;
  for (int row = 0; row < rows; ++row) {
    state.add(row < keys ? row : row % period, 1, plus);
  }
  int held = 0;
  int total = 0;
  for (auto& each : std::move(state).seal(false).items()) {
    each.content.rows.for_each([&](const entry<int, int>& row) { ++held, total += row.value; });
  }
  CHECK(total == rows);
  CHECK(held < 4 * keys + 150'000);
}

TEST_CASE("few keys stay together, unless another mapper's are in partitions") {
  const auto key_of = [](int number) {
    return "a key with a long text: " + std::to_string(number);
  };
  const auto plus = [](int& into, int value) { into += value; };
  const auto mapper_with = [&](int keys) {
    combiner<text_key, int> state;
    for (int i = 0; i < keys; ++i) {
      with_probe<std::string>(key_of(i), [&](auto&& probe) { state.add(probe, 1, plus); });
    }
    return std::move(state).seal(false);
  };
  const int others = GENERATE(100, 20'000);
  combined_rows<text_key, int> all = mapper_with(100);
  all.merge(mapper_with(others));
  all.merge(mapper_with(100));
  const auto items = std::move(all).items();
  CHECK(items.size() == (others == 100 ? 1 : partition_count));
  int keys = 0;
  int shared = 0;
  for (const auto& each : items) {
    for (const auto& row : combine_bucket(each.content, plus)) {
      ++keys;
      shared += row.value == 3 ? 1 : 0;
    }
  }
  CHECK(keys == others);
  CHECK(shared == 100);
}

TEST_CASE("more keys than a mapper's table holds, short and long, keep their counts") {
  constexpr int rows = 900'000;
  const auto key_of = [](int row) { return row % 3 == 0 ? row % 7 : row * 31 % 100'003; };
  const auto counts = map_combine<std::string, int>(
      std::views::iota(0, rows),
      [&](int row, auto& emit) {
        emit(std::to_string(key_of(row)) + std::string(key_of(row) % 4 * 5, '.'), 1);
      },
      std::plus{}, {.workers = 1});
  std::vector<int> missing(100'003);
  for (int row = 0; row < rows; ++row) {
    ++missing[static_cast<std::size_t>(key_of(row))];
  }
  CHECK(std::ranges::all_of(counts, [&](const auto& each) {
    return std::exchange(missing.at(std::stoul(each.first)), 0) == each.second;
  }));
  CHECK(std::ranges::max(missing) == 0);
}

TEST_CASE("keys that are all different come through, each once") {
  constexpr int keys = 400'000;
  const auto rows =
      map_combine<int, int>(std::views::iota(0, keys), [](int x, auto& emit) { emit(x, -x); },
                            std::plus{}, {.workers = 2});
  std::vector<int> found(keys);
  for (const auto& [key, value] : rows) {
    found[static_cast<std::size_t>(key)] += value == -key ? 1 : 2;
  }
  CHECK(std::ranges::count(found, 1) == keys);
}

} // namespace
} // namespace troupe::detail
