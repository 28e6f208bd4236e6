// Each step of a flow, on large and evenly spread inputs.

#include "keyed/contest.hpp"

#include <tbb/parallel_reduce.h>
#include <tbb/parallel_sort.h>

namespace bench {
namespace {

void sum_rows() {
  constexpr int64_t rows = 20'000'000;
  for (const auto& [name, keys] :
       {std::pair{"1M keys", 1'000'000L}, {"100 keys", 100}, {"distinct keys", all_keys}}) {
    if (const auto work = fmt::format("reduce_by_key, 20M rows, {}", name); wanted(work)) {
      sum_row(work, keyed_numbers(rows, keys), keys_below(keys));
    }
  }
  for (const std::string prefix : {"user", "https://example.org/user/"}) {
    const auto work = fmt::format("string keys of {} bytes, 10M rows, 1M keys", prefix.size() + 6);
    if (wanted(work)) {
      const auto named = [&](number_pair row) {
        return std::pair{prefix + std::to_string(row.first), row.second};
      };
      sum_row(work, troupe::from(keyed_numbers(rows / 2, 1'000'000)).map(named).collect(),
              fmt::format("'{}' || ({})", prefix, keys_below(1'000'000)));
    }
  }
}

void grouping_rows() {
  constexpr int64_t rows = 10'000'000;
  constexpr int64_t keys = 1'000'000;
  if (const char* work = "join, 10M x 10M"; wanted(work)) {
    const auto left = troupe::from(keyed_numbers(rows, all_keys));
    const auto right = troupe::from(partners(rows));
    contest{}
        .add("troupe", [&] { return left.join(right).collect(two); })
        .add_duckdb(table("a", rows, "scatter(i)") +
                        table("b", rows, fmt::format("scatter(i * 7919 % {})", rows)),
                    "SELECT k, a.v, b.v FROM a JOIN b USING (k)")
        .run(work);
  }
  if (const char* work = "group_by_key, 10M rows, 1M keys"; wanted(work)) {
    const auto input = troupe::from(keyed_numbers(rows, keys));
    contest{}
        .add("troupe", [&] { return input.group_by_key().collect(two); })
        .add_duckdb(table("t", rows, keys_below(keys)), "SELECT k, list(v) FROM t GROUP BY k")
        .run(work);
  }
  if (const char* work = "cogroup, 10M and 5M rows, 1M keys"; wanted(work)) {
    const auto left = troupe::from(keyed_numbers(rows, keys));
    const auto right = troupe::from(keyed_numbers(rows / 2, keys));
    contest{}
        .add("troupe", [&] { return left.cogroup(right).collect(two); })
        .add_duckdb(table("a", rows, keys_below(keys)) + table("b", rows / 2, keys_below(keys)),
                    "FROM (SELECT k, list(v) AS l FROM a GROUP BY k) "
                    "FULL JOIN (SELECT k, list(v) AS r FROM b GROUP BY k) USING (k)")
        .run(work);
  }
  if (const char* work = "distinct, 10M rows, 1M values"; wanted(work)) {
    const auto input = troupe::from(keyed_numbers(rows, keys)).map(&number_pair::first);
    contest{}
        .add("troupe", [&] { return input.distinct().collect(two); })
        .add_duckdb(table("t", rows, keys_below(keys)), "SELECT DISTINCT k FROM t")
        .run(work);
  }
}

template <class Row>
void sort_row(std::string_view work, const std::vector<Row>& rows, std::string_view key) {
  contest{}
      .add("troupe", [&] { return troupe::from(rows).sort().collect(two); })
      .add_duckdb(table("t", std::ssize(rows), key), "SELECT k FROM t ORDER BY k")
      .add("oneTBB",
           [&] {
             std::vector<Row> copy = rows;
             tbb::parallel_sort(copy);
             return copy;
           })
      .run(work);
}

void sort_rows() {
  const auto numbers = [](int64_t rows) {
    return troupe::from(keyed_numbers(rows, all_keys)).map(&number_pair::first);
  };
  if (const char* work = "sort, 10M numbers"; wanted(work)) {
    sort_row(work, numbers(10'000'000).collect(), "scatter(i)");
  }
  if (const char* work = "sort, 5M strings"; wanted(work)) {
    const auto as_text = [](int64_t number) { return std::to_string(number); };
    sort_row(work, numbers(5'000'000).map(as_text).collect(), "scatter(i)::VARCHAR");
  }
}

void fused_row() {
  const char* work = "map, filter and reduce, 50M numbers";
  if (!wanted(work)) {
    return;
  }
  const auto numbers =
      troupe::from(std::views::iota(0, 50'000'000))
          .map([](int64_t row) { return static_cast<std::uint64_t>(scatter(row)); })
          .collect();
  const auto square = [](std::uint64_t x) { return x * x; };
  const auto is_kept = [](std::uint64_t x) { return x % 3 != 0; };
  const auto by_hand = [&](slice some, std::uint64_t sum) {
    for (std::size_t i = some.begin(); i != some.end(); ++i) {
      if (const std::uint64_t x = square(numbers[i]); is_kept(x)) {
        sum += x;
      }
    }
    return sum;
  };
  const auto fused = troupe::from(numbers).map(square).filter(is_kept);
  print_row(work, race({timed("troupe", [&] { keep(fused.reduce(0UL, std::plus{}, two)); }),
                        timed("a oneTBB loop",
                              [&] {
                                keep(tbb::parallel_reduce(slice{0, numbers.size()}, 0UL, by_hand,
                                                          std::plus{}));
                              })},
                       3 * rounds));
}

} // namespace

void flow_rows() {
  sum_rows();
  grouping_rows();
  sort_rows();
  fused_row();
}

} // namespace bench
