#include "policy/small_job.hpp"

#include <algorithm>
#include <ctime>
#include <utility>

namespace troupe::actors {
namespace {

/// Less work than this is over before the graph has gained anything.
constexpr float small_nanoseconds = 50'000;
/// A job that has taken this long was not small after all.
constexpr duration patience = std::chrono::microseconds{100};
/// Several times what a strip itself costs, or strips of one item would look too dear to grow.
constexpr float indexed_strip_nanoseconds = 150;
constexpr float stored_strip_nanoseconds = 1500;
constexpr int strips_a_look = 32;

bool looks_small(const job_shape& shape, const settings& how) {
  if (!how.may_stay || shape.known_cost == nullptr ||
      (how.window && shape.input != supply::indexed)) {
    return false;
  }
  const count_t total = shape.total.value_or(0);
  const float cost = shape.known_cost->load(std::memory_order_relaxed);
  return total <= 1 || (cost > 0 && cost * static_cast<float>(total) < small_nanoseconds);
}

/// Changes every few milliseconds, and costs a fraction of the true clock.
long coarse_tick() noexcept {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return now.tv_nsec;
}

/// A strip is all that runs unwatched, so it is as short as the looks between strips allow.
count_t strip_size(const job_shape& shape, const settings& how) {
  const count_t total = shape.total.value_or(0);
  const float cost = std::max(shape.known_cost->load(std::memory_order_relaxed), 0.01F);
  if (shape.takes_strips) {
    return how.batch.value_or(std::max<count_t>(total / 8, 1));
  }
  const count_t parts = how.stop.stop_possible() || how.on_progress ? 1024 : 8;
  const float time =
      shape.input == supply::indexed ? indexed_strip_nanoseconds : stored_strip_nanoseconds;
  return std::clamp<count_t>(std::min(static_cast<count_t>(time / cost), total / parts), 1, 256);
}

/// Runs a job on this thread, and watches the time between its strips.
class solo {
public:
  solo(job& work, const job_shape& shape, const settings& how, outcome& result)
      : work_{work}, shape_{shape}, how_{how}, result_{result}, done_{result.alone} {}

  /// Runs until the job is done, cancelled or overdue. `done_.items` is the next index.
  void run(runner& alone) {
    const count_t total = shape_.total.value_or(0);
    const count_t longest = strip_size(shape_, how_);
    block indices{0, total};
    const clock::time_point start = clock::now();
    long tick = coarse_tick();
    for (int strips = 0; done_.items < total && done_.busy < patience && !stopped(); ++strips) {
      const count_t size = std::min(strips > 0 || how_.batch ? longest : 1, total - done_.items);
      if (shape_.input == supply::indexed) {
        run_strip(alone, indices, done_.items + size);
      } else {
        stored_ = work_.allocate(done_.items, size);
        work_.fill(*stored_, how_.stop);
        run_strip(alone, *stored_, stored_->first + stored_->filled);
      }
      const long before = std::exchange(tick, coarse_tick());
      if (tick != before || strips % strips_a_look == 0 || done_.items == total) {
        done_.busy = clock::now() - start;
      }
    }
  }

  /// Gives back the stored items that an error or a stop has left.
  void close() {
    if (stored_) {
      const count_t end = stored_->first + stored_->filled;
      const count_t unstarted = shape_.takes_strips ? end : done_.items + 1;
      work_.close({{stored_, result_.failed_index ? unstarted : done_.items, end}}, true);
    }
  }

private:
  [[nodiscard]] bool stopped() const noexcept { return how_.stop.stop_requested(); }

  void run_strip(runner& alone, block& items, count_t end) {
    try {
      if (done_.items < end) {
        alone.run(items, done_.items, end);
      }
    } catch (...) {
      result_.failed_index = done_.items;
      throw;
    }
  }

  job& work_;
  const job_shape& shape_;
  const settings& how_;
  outcome& result_;
  tally& done_;
  std::shared_ptr<block> stored_;
};

} // namespace

bool run_small(job& work, const job_shape& shape, const settings& how, outcome& result) {
  if (!looks_small(shape, how)) {
    return false;
  }
  const count_t total = shape.total.value_or(0);
  solo here{work, shape, how, result};
  try {
    const std::unique_ptr<runner> alone = work.make_runner(how.stop);
    here.run(*alone);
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
  }
  here.close();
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
