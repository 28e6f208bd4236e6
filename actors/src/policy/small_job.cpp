#include "policy/small_job.hpp"

#include <algorithm>

namespace troupe::actors {
namespace {

/// Less work than this is over before the graph has gained anything.
constexpr float small_nanoseconds = 50'000;
/// A job that has taken this long was not small after all.
constexpr duration patience = std::chrono::microseconds{100};

bool looks_small(const job_shape& shape, const settings& how) {
  if (!how.may_stay || shape.known_cost == nullptr || shape.input != supply::indexed) {
    return false;
  }
  const count_t total = shape.total.value_or(0);
  const float cost = shape.known_cost->load(std::memory_order_relaxed);
  return total <= 1 || (cost > 0 && cost * static_cast<float>(total) < small_nanoseconds);
}

/// Runs strips until the job is done, cancelled or overdue. `done.items` is the next index.
void run_strips(runner& alone, const job_shape& shape, const settings& how, tally& done) {
  const count_t total = shape.total.value_or(0);
  const count_t longest_stretch = std::clamp<count_t>(total / 3, 1, 4096);
  const count_t strip = how.batch.value_or(shape.takes_strips ? longest_stretch : 256);
  block items{0, total};
  const clock::time_point start = clock::now();
  for (count_t stretch = 1; done.items < total && done.busy < patience;
       stretch = std::min(stretch * 32, longest_stretch)) {
    const count_t until = std::min(done.items + stretch, total);
    while (done.items < until) {
      if (how.stop.stop_requested()) {
        return;
      }
      alone.run(items, done.items, std::min(done.items + strip, how.batch ? total : until));
    }
    done.busy = clock::now() - start;
  }
}

} // namespace

bool run_small(job& work, const job_shape& shape, const settings& how, outcome& result) {
  if (!looks_small(shape, how)) {
    return false;
  }
  const count_t total = shape.total.value_or(0);
  bool in_items = true;
  try {
    const std::unique_ptr<runner> alone = work.make_runner(how.stop);
    run_strips(*alone, shape, how, result.alone);
    in_items = false;
    if (how.stop.stop_requested()) {
      result.how = ending::cancelled;
    } else if (const auto state = alone->seal()) {
      state->merge();
    }
    if (result.how == ending::finished && result.alone.items < total) {
      return false;
    }
    if (how.on_progress && result.how == ending::finished) {
      how.on_progress(total);
    }
  } catch (...) {
    result.how = ending::failed;
    result.error = std::current_exception();
    if (in_items) {
      result.failed_index = result.alone.items;
    }
  }
  return true;
}

void remember_cost(const job_shape& shape, const outcome& result) noexcept {
  tally sum = result.alone;
  for (const tally& each : result.workers) {
    sum.items += each.items;
    sum.busy += each.busy;
  }
  if (shape.known_cost == nullptr || sum.items == 0) {
    return;
  }
  const float cost = static_cast<float>(sum.busy.count() + 1) / static_cast<float>(sum.items);
  const float known = shape.known_cost->load(std::memory_order_relaxed);
  // Many threads may share the record, so it is written only when it is well off.
  if (cost > known * 1.25F || cost < known * 0.8F) {
    shape.known_cost->store(cost, std::memory_order_relaxed);
  }
}

} // namespace troupe::actors
