// What ten times the rows cost.

#include "keyed/rows.hpp"

#include <troupe/flow.hpp>
#include <troupe/map_reduce.hpp>

#include <fmt/core.h>

#include <fstream>

namespace bench {
namespace {

/// `prepare(rows)` makes the input, and returns the work.
template <class Prepare>
void time_growth(std::string_view work, int64_t rows, Prepare prepare) {
  const auto time = [&](int64_t size) {
    return race({timed("", prepare(size))}, 5).front().seconds;
  };
  const double small = time(rows);
  const double large = time(10 * rows);
  fmt::print("| {}, from {}M rows | {:.0f} ms | {:.0f} ms | {:.1f} |\n", work, rows / 1'000'000,
             small * 1e3, large * 1e3, large / small);
}

/// A line of /proc/self/status, in MiB.
double status(std::string_view name) {
  std::ifstream file{"/proc/self/status"};
  for (std::string word; file >> word && word != name;) {
  }
  double kibibytes = 0;
  file >> kibibytes;
  return kibibytes / 1024;
}

double memory_to_combine(int rows) {
  std::ofstream{"/proc/self/clear_refs"} << 5; // Forgets the peak.
  const double before = status("VmRSS:");
  keep(troupe::map_combine<int64_t, int64_t>(
      std::views::iota(0, rows), [](int row, auto& emit) { emit(scatter(row) % 1'000'000, 1); },
      std::plus{}, two));
  return status("VmHWM:") - before;
}

} // namespace

void growth_rows() {
  if (!wanted("growth")) {
    return;
  }
  fmt::print("\n| Growth | Before | At ten times the rows | Factor |\n|---|---|---|---|\n");
  for (const int64_t keys : {1'000'000L, all_keys}) {
    time_growth(keys == all_keys ? "reduce_by_key, distinct keys" : "reduce_by_key, 1M keys",
                5'000'000, [=](int64_t rows) {
                  return
                      [sums = troupe::from(keyed_numbers(rows, keys)).reduce_by_key(std::plus{})] {
                        keep(sums.collect(two));
                      };
                });
  }
  time_growth("join", 3'000'000, [](int64_t rows) {
    return
        [joined = troupe::from(keyed_numbers(rows, all_keys)).join(troupe::from(partners(rows)))] {
          keep(joined.collect(two));
        };
  });
  const double small = memory_to_combine(20'000'000);
  const double large = memory_to_combine(200'000'000);
  fmt::print(
      "| map_combine's memory, 1M keys, from 20M rows | {:.0f} MiB | {:.0f} MiB | {:.1f} |\n",
      small, large, large / small);
}

} // namespace bench
