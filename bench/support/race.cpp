#include "support/race.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <span>
#include <utility>

namespace bench {
namespace {

std::vector<std::string> picked;

std::string as_text(const result& each) {
  const double time = each.seconds;
  return time >= 1      ? fmt::format("{:.2f} s", time)
         : time >= 1e-3 ? fmt::format("{:.4g} ms", time * 1e3)
                        : fmt::format("{:.3g} µs", time * 1e6);
}

} // namespace

double seconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

contender timed(std::string name, std::function<void()> work) {
  return {std::move(name), [work = std::move(work)] { return seconds(work); }};
}

std::vector<result> race(const std::vector<contender>& contenders, int rounds) {
  std::vector<std::vector<double>> times(contenders.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t each = 0; each < contenders.size(); ++each) {
      times[each].push_back(contenders[each].run());
    }
  }
  std::vector<result> results;
  for (std::size_t each = 0; each < contenders.size(); ++each) {
    results.push_back({contenders[each].name, median(times[each])});
  }
  return results;
}

void print_row(std::string_view work, const std::vector<result>& results) {
  if (static bool begun = false; !std::exchange(begun, true)) {
    fmt::print("| Work | troupe | Beside it | Speed against the best |\n|---|---|---|---|\n");
  }
  const auto peers = std::span{results}.subspan(1);
  std::string others;
  for (const result& each : peers) {
    others += fmt::format("{}{} {}", others.empty() ? "" : ", ", each.name, as_text(each));
  }
  std::string verdict;
  if (!peers.empty()) {
    const result& best = *std::ranges::min_element(peers, {}, &result::seconds);
    const double ratio = best.seconds / results.front().seconds;
    verdict = fmt::format("{:.2f}x", ratio);
    if (const char* rows = std::getenv("TROUPE_BENCH_ROWS")) {
      std::ofstream{rows, std::ios::app} << work << '\t' << best.name << '\t' << ratio << '\n';
    }
  }
  fmt::print("| {} | {} | {} | {} |\n", work, as_text(results.front()), others, verdict);
  std::fflush(stdout);
}

void pick_rows(std::vector<std::string> parts) {
  picked = std::move(parts);
}

bool wanted(std::string_view work) {
  return picked.empty() ||
         std::ranges::any_of(picked, [&](const std::string& part) { return work.contains(part); });
}

} // namespace bench
