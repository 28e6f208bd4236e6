// Flows on one hot key, on small inputs, and on odd numbers of workers.

#include "keyed/contest.hpp"

namespace bench {
namespace {

constexpr int64_t many_rows = 10'000'000;
constexpr int64_t many_keys = 1'000'000;

void hot_key_rows() {
  const auto hot = [] {
    const auto heated = [](number_pair row) {
      return number_pair{row.second % 10 == 0 ? row.first : 0, row.second};
    };
    return troupe::from(keyed_numbers(many_rows, many_keys)).map(heated).collect();
  };
  const auto key = fmt::format("if(i % 10 = 0, {}, 0)", keys_below(many_keys));
  if (const char* work = "hot key, reduce_by_key"; wanted(work)) {
    sum_row(work, hot(), key);
  }
  if (const char* work = "hot key, group_by_key"; wanted(work)) {
    const auto input = troupe::from(hot());
    contest{}
        .add("troupe", [&] { return input.group_by_key().collect(two); })
        .add_duckdb(table("t", many_rows, key), "SELECT k, list(v) FROM t GROUP BY k")
        .run(work);
  }
  if (const char* work = "hot key, join with a row for each key"; wanted(work)) {
    const auto left = troupe::from(hot());
    const auto twice = [](int64_t row) { return number_pair{row, row}; };
    const auto right =
        troupe::from(troupe::from(std::views::iota(0, int{many_keys})).map(twice).collect());
    contest{}
        .add("troupe", [&] { return left.join(right).collect(two); })
        .add_duckdb(table("a", many_rows, key) + table("b", many_keys, "i"),
                    "SELECT k, a.v, b.v FROM a JOIN b USING (k)")
        .run(work);
  }
}

void small_rows() {
  for (const int64_t size : {100, 10'000, 1'000'000}) {
    if (const auto work = fmt::format("small reduce_by_key, {} rows", size); wanted(work)) {
      sum_row(work, keyed_numbers(size, size / 10), keys_below(size / 10), {});
    }
  }
  if (const char* work = "small reduce_by_key, 100 rows, workers set"; wanted(work)) {
    sum_row(work, keyed_numbers(100, 10), keys_below(10));
  }
}

void worker_rows() {
  for (const int count : {1, 8, 64}) {
    if (const auto work = fmt::format("reduce_by_key, workers = {}", count); wanted(work)) {
      const auto sums =
          troupe::from(keyed_numbers(many_rows, many_keys)).reduce_by_key(std::plus{});
      contest{}
          .add("troupe", [&] { return sums.collect({.workers = count}); })
          .add_duckdb(fmt::format("SET threads = {};", count) +
                          table("t", many_rows, keys_below(many_keys)),
                      sum_query)
          .run(work);
    }
  }
}

} // namespace

void corner_rows() {
  hot_key_rows();
  small_rows();
  worker_rows();
}

} // namespace bench
