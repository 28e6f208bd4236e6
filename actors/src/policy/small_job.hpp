#pragma once

#include <troupe/actors/run.hpp>

namespace troupe::actors {

/// Starts a job on the calling thread if its function was quick enough before, and watches the
/// clock. Returns true if the job is over; otherwise the graph goes on from `result.alone.items`.
bool run_small(job& work, const job_shape& shape, const settings& how, outcome& result);

/// Notes what the job's items cost, for the next call with the same function.
void remember_cost(const job_shape& shape, const outcome& result) noexcept;

} // namespace troupe::actors
