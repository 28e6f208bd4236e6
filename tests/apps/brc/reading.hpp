#pragma once

#include "brc/result.hpp"
#include "brc/tally.hpp"

#include <vector>

namespace troupe::test {

/// All that a job would report.
struct reading {
  std::vector<app::brc::station> stations;
  std::int64_t bad_count = 0;
  std::vector<std::pair<std::int64_t, std::string>> first_bad{};

  explicit reading(const app::brc::tally& total)
      : stations{sorted_stations(total.stations)}, bad_count{total.bad.count} {
    for (const auto& each : total.bad.first) {
      first_bad.emplace_back(each.offset, each.cause);
    }
  }

  bool operator==(const reading&) const = default;
};

/// Adds a copy of `text` with nothing around it, so that a sanitizer sees any read past an end.
inline void add_alone(app::brc::tally& to, std::string_view text, std::int64_t offset,
                      const app::brc::layout& format) {
  const std::vector<char> copy(text.begin(), text.end());
  to.add({copy.data(), copy.size()}, offset, format);
}

/// The name of a vector kernel that reads `text` otherwise than the general parser, or nothing.
/// Each reads it twice, since a kernel takes only names that it has seen.
inline std::string_view dissenting_kernel(std::string_view text, const app::brc::layout& format) {
  const auto read_with = [&](const app::brc::kernel& use) {
    app::brc::tally total{use};
    add_alone(total, text, 0, format);
    add_alone(total, text, std::ssize(text), format);
    return reading{total};
  };
  const auto kernels = app::brc::usable_kernels();
  const auto expected = read_with(kernels.back());
  for (const auto& each : kernels.first(kernels.size() - 1)) {
    if (read_with(each) != expected) {
      return each.name;
    }
  }
  return {};
}

} // namespace troupe::test
