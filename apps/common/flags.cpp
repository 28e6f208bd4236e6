#include "common/flags.hpp"

#include "common/command.hpp"
#include "common/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace troupe::app {

namespace {

/// The factor that a suffix such as "k", "MB" or "GiB" stands for, or 0.
long double factor_of(std::string_view suffix) {
  constexpr std::string_view prefixes = "kmgt";
  if (suffix.empty()) {
    return 1;
  }
  const auto power = prefixes.find(suffix.front());
  suffix.remove_prefix(1);
  if (power == std::string_view::npos || (!suffix.empty() && suffix != "b" && suffix != "ib")) {
    return 0;
  }
  return std::pow(suffix == "ib" ? 1024.0L : 1000.0L, power + 1);
}

} // namespace

std::int64_t parse_count(std::string_view text) {
  auto plain = ascii_lower(text);
  std::erase(plain, '_');
  long double number = 0;
  const char* const last = plain.data() + plain.size();
  const auto [end, error] = std::from_chars(plain.data(), last, number);
  const auto factor = factor_of({end, last});
  const auto whole = std::round(number * factor);
  if (error != std::errc{} || factor == 0 || !(std::abs(whole) < 0x1p63L) ||
      std::abs(number * factor - whole) > 1e-6L) {
    throw usage_error{fmt::format("{} is not a whole number", quoted_excerpt(text))};
  }
  return static_cast<std::int64_t>(whole);
}

void flags::text(const flag& about, std::string& target) {
  custom(about, [&target](const std::string& value) { target = value; });
}

void flags::choice(const flag& about, std::string& target, std::vector<std::string> allowed) {
  custom(about, [&target, allowed = std::move(allowed)](const std::string& value) {
    target = ascii_lower(value);
    if (!std::ranges::contains(allowed, target)) {
      throw usage_error{
          fmt::format("{} is not one of {}", quoted_excerpt(value), fmt::join(allowed, ", "))};
    }
  });
}

void flags::count(const flag& about, std::int64_t& target, std::int64_t min, std::int64_t max) {
  custom(about, [&target, min, max](const std::string& value) {
    target = parse_count(value);
    if (target < min) {
      throw usage_error{fmt::format("{} is below the least allowed, {}", value, min)};
    }
    if (target > max) {
      throw usage_error{fmt::format("{} is above the most allowed, {}", value, max)};
    }
  });
}

} // namespace troupe::app
