#pragma once

// A row of the table for flows. Inputs are in memory, and results are kept, on every side.

#include "keyed/child.hpp"
#include "keyed/rows.hpp"

#include <troupe/flow.hpp>

#include <fmt/core.h>
#include <tbb/parallel_for.h>

namespace bench {

inline constexpr int rounds = 5;
using slice = tbb::blocked_range<std::size_t>;

/// One row of the table. Every side must give the same number of rows.
class contest {
public:
  /// Freeing the result is not timed.
  template <class Work>
  contest& add(std::string name, Work work) {
    sides_.push_back({std::move(name), [this, work] {
                        decltype(work()) rows;
                        const double time = seconds([&] { rows = work(); });
                        agree(std::ssize(rows));
                        return time;
                      }});
    return *this;
  }

  contest& add_duckdb(const std::string& tables, const std::string& query) {
    if (has_duckdb()) {
      duckdb_.emplace("duckdb -bail -csv -noheader");
      duckdb_->ask(
          fmt::format("SET threads = {}; SET preserve_insertion_order = {}; {} {} SELECT 1;",
                      workers, query.contains("ORDER BY"), scatter_macro, tables));
      sides_.push_back({"DuckDB", [this, query] {
                          const double time = seconds([&] {
                            duckdb_->ask("CREATE TABLE result AS " + query + "; SELECT 1;");
                          });
                          agree(std::stoll(duckdb_->ask("SELECT count(*) FROM result;")));
                          duckdb_->ask("DROP TABLE result; SELECT 1;");
                          return time;
                        }});
    }
    return *this;
  }

  void run(std::string_view work, int times = rounds) { print_row(work, race(sides_, times)); }

private:
  void agree(int64_t rows) {
    if (std::exchange(rows_, rows).value_or(rows) != rows) {
      throw std::runtime_error{"the results differ"};
    }
  }

  std::vector<contender> sides_;
  std::optional<child> duckdb_;
  std::optional<int64_t> rows_;
};

inline std::string table(std::string_view name, int64_t rows, std::string_view key) {
  return fmt::format("CREATE TABLE {} AS SELECT {} AS k, i AS v FROM range({}) r(i);", name, key,
                     rows);
}

inline std::string keys_below(int64_t keys) {
  return fmt::format("scatter(i) % {}", keys);
}

inline constexpr const char* sum_query = "SELECT k, sum(v)::BIGINT FROM t GROUP BY k";

template <class K>
void sum_row(std::string_view work, const std::vector<std::pair<K, int64_t>>& rows,
             std::string_view key, const troupe::options& opts = two) {
  contest{}
      .add("troupe", [&] { return troupe::from(rows).reduce_by_key(std::plus{}).collect(opts); })
      .add_duckdb(table("t", std::ssize(rows), key), sum_query)
      .add("oneTBB",
           [&] {
             thread_sums<K> sums;
             tbb::parallel_for(slice{0, rows.size()}, [&](slice some) {
               auto& mine = sums.local();
               for (std::size_t i = some.begin(); i != some.end(); ++i) {
                 mine[rows[i].first] += rows[i].second;
               }
             });
             return merged(sums);
           })
      .run(work, key == keys_below(all_keys) ? 3 : rounds);
}

} // namespace bench
