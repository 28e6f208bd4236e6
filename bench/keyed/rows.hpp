#pragma once

// What the rows of this benchmark share.

#include "support/race.hpp"

#include <troupe/options.hpp>

#include <absl/container/flat_hash_map.h>
#include <tbb/enumerable_thread_specific.h>

#include <cstdint>

namespace bench {

using std::int64_t;
using number_pair = std::pair<int64_t, int64_t>;

inline constexpr int workers = 2;
inline const troupe::options two{.workers = workers};

void wordcount_rows();
void flow_rows();
void corner_rows();
void growth_rows();

/// A different number below `all_keys` for each row, in no order. SQL has it as `scatter(i)`.
inline constexpr int64_t all_keys = 4'294'967'291;
inline int64_t scatter(int64_t row) {
  return (row + 1'000'000'007) * (row + 1'000'000'007) % all_keys * 48'271 % all_keys;
}
inline constexpr const char* scatter_macro = "CREATE MACRO scatter(i) AS (i + 1000000007) * (i + "
                                             "1000000007) % 4294967291 * 48271 % 4294967291;";

/// Rows of a key below `keys`, and the row's number.
std::vector<number_pair> keyed_numbers(int64_t rows, int64_t keys);
/// The same keys as `keyed_numbers(rows, all_keys)`, in another order.
std::vector<number_pair> partners(int64_t rows);

/// How oneTBB sums by key: a flat hash map for each thread, and a merge.
template <class K>
using thread_sums = tbb::enumerable_thread_specific<absl::flat_hash_map<K, int64_t>>;

template <class K>
std::vector<std::pair<K, int64_t>> merged(thread_sums<K>& sums) {
  auto& all = *sums.begin();
  for (auto other = sums.begin() + 1; other != sums.end(); ++other) {
    all.reserve(all.size() + other->size() / 2);
    for (const auto& [key, sum] : *other) {
      all[key] += sum;
    }
  }
  return {all.begin(), all.end()};
}

} // namespace bench
