#pragma once

// Times troupe beside its peers, and prints the ratios.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

/// How long `work` takes, in seconds.
double seconds(const std::function<void()>& work);

double median(std::vector<double> values);

/// Keeps the compiler from dropping the work that made `value`.
template <class T>
void keep(const T& value) {
  asm volatile("" : : "r"(&value) : "memory");
}

/// One way to do a piece of work. `run` does it once and returns the seconds that count.
struct contender {
  std::string name;
  std::function<double()> run;
};

/// A contender whose whole run counts.
contender timed(std::string name, std::function<void()> work);

/// A contender's median time.
struct result {
  std::string name;
  double seconds = 0;
};

/// Runs the contenders in turn, `rounds` times over, and gives each one's median.
std::vector<result> race(const std::vector<contender>& contenders, int rounds);

/// Prints a row of a Markdown table: our time, which comes first, the peers' times, and our speed
/// against the best of them. The row is also appended to the file that TROUPE_BENCH_ROWS names,
/// as `work<TAB>peer<TAB>ratio`, for the chart.
void print_row(std::string_view work, const std::vector<result>& results);

/// From now on a row is wanted only if its name holds one of `parts`, or there are none.
void pick_rows(std::vector<std::string> parts);
[[nodiscard]] bool wanted(std::string_view work);

} // namespace bench
