#include "common/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace troupe::app {

namespace {

std::string clock_text(double seconds) {
  const auto whole = std::llround(seconds);
  return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                      : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

} // namespace

std::string progress_text(std::int64_t done, std::optional<std::int64_t> total,
                          std::string_view unit, std::chrono::duration<double> taken) {
  if (!total || *total <= 0) {
    const auto count = unit.empty() ? "working" : fmt::format("{} {}", done, unit);
    return fmt::format("{}  {}", count, clock_text(taken.count()));
  }
  constexpr int width = 30;
  const double share = std::min(1.0, static_cast<double>(done) / static_cast<double>(*total));
  auto text = fmt::format("[{:-<{}}] {:3}%", std::string(static_cast<int>(share * width), '#'),
                          width, static_cast<int>(share * 100));
  if (!unit.empty()) {
    text += fmt::format("  {}/{} {}", done, *total, unit);
  }
  if (done > 0) {
    text += fmt::format("  {} left", clock_text(taken.count() * (1 - share) / share));
  }
  return text;
}

} // namespace troupe::app
