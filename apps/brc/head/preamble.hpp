#pragma once

#include "brc/head/sample.hpp"
#include "brc/rows/layout.hpp"

#include <span>

namespace troupe::app::brc {

/// The lines above the rows: titles, then perhaps a header.
struct preamble {
  std::size_t size = 0;
  bool has_header = false;
  /// A line with a number follows.
  bool has_rows = false;
};

/// A line that may be a damaged row is no part of the preamble, so that it is reported.
[[nodiscard]] preamble find_preamble(std::span<const sample_line> all, const layout& format);

} // namespace troupe::app::brc
