#pragma once

#include "brc/rows/layout.hpp"
#include "brc/table/station_table.hpp"

#include <functional>
#include <span>
#include <string_view>

namespace troupe::app::brc {

/// Takes whole lines that the vector code does not: they lie in the text that it was given.
using line_handler = std::function<void(std::string_view lines)>;

/// The inner loop, for one instruction set.
struct kernel {
  std::string_view name;
  /// For the tables that `scan` fills.
  hash_function hash;
  /// Adds to `table` each row of `text` that has a plain number and a name that the table knows,
  /// and gives all other lines to `other`, in no set order. `text` is under 2 GiB.
  void (*scan)(std::string_view text, const layout& format, station_table& table,
               const line_handler& other);
};

/// The kernels that this processor can run, the fastest first. The last has no vector code.
[[nodiscard]] std::span<const kernel> usable_kernels();

/// The fastest, or the one that the environment variable TROUPE_BRC_KERNEL names.
[[nodiscard]] const kernel& chosen_kernel();

} // namespace troupe::app::brc
