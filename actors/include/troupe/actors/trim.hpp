#pragma once

namespace troupe::actors {

/// Hands the memory that is kept for later jobs back to the system, as an idle node should.
void trim_memory() noexcept;

/// Names the function with which the runtime frees its own share of that.
void on_trim(void (*release)() noexcept) noexcept;

} // namespace troupe::actors
