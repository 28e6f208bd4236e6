// Times keyed work beside DuckDB, if it is on the PATH, and oneTBB. Arguments pick rows by a part
// of their name.

#include "keyed/rows.hpp"

#include <troupe/map.hpp>

#include <tbb/global_control.h>

namespace bench {

std::vector<number_pair> keyed_numbers(int64_t rows, int64_t keys) {
  return troupe::map(std::views::iota(0, static_cast<int>(rows)),
                     [=](int64_t row) { return number_pair{scatter(row) % keys, row}; });
}

std::vector<number_pair> partners(int64_t rows) {
  return troupe::map(std::views::iota(0, static_cast<int>(rows)),
                     [=](int64_t row) { return number_pair{scatter(row * 7919 % rows), row}; });
}

} // namespace bench

int main(int argc, char** argv) {
  bench::pick_rows({argv + 1, argv + argc});
  const tbb::global_control threads{tbb::global_control::max_allowed_parallelism, bench::workers};
  bench::wordcount_rows();
  bench::flow_rows();
  bench::corner_rows();
  bench::growth_rows();
}
