#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace troupe::app {

/// The text of a progress bar: `[######----]  60%  600/1000 names  0:08 left`.
/// Counts are shown only with a `unit`. Without a total, it shows the time taken so far.
[[nodiscard]] std::string progress_text(std::int64_t done, std::optional<std::int64_t> total,
                                        std::string_view unit, std::chrono::duration<double> taken);

} // namespace troupe::app
