#pragma once

#include "brc/rows/number.hpp"

#include <algorithm>

namespace troupe::app::brc {

/// The exact totals of some values.
struct totals {
  nanos sum = 0;
  nanos min = 0;
  nanos max = 0;
  std::int64_t count = 0;

  void add(const totals& more) {
    if (more.count > 0) {
      min = count > 0 ? std::min(min, more.min) : more.min;
      max = count > 0 ? std::max(max, more.max) : more.max;
      sum += more.sum;
      count += more.count;
    }
  }

  bool operator==(const totals&) const = default;
};

} // namespace troupe::app::brc
