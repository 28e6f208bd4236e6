#pragma once

#include "brc/table/station_table.hpp"
#include "common/output.hpp"

#include <string>
#include <vector>

namespace troupe::app::brc {

struct station {
  std::string name;
  totals all;

  bool operator==(const station&) const = default;
};

/// Each name once, whatever its spellings, in the order of UTF-16 code units.
[[nodiscard]] std::vector<station> sorted_stations(const station_table& table,
                                                   const options& opts = {});

enum class result_format { challenge, csv, json };

void write_stations(output& to, const std::vector<station>& stations, result_format format,
                    int decimals, const options& opts = {});

} // namespace troupe::app::brc
