#include <troupe/detail/execute.hpp>

#include <algorithm>
#include <string>

namespace troupe {

std::int64_t usable_cpus() {
  return actors::usable_cpus();
}

namespace detail {
namespace {

/// More threads than this is a mistake, and would take long to fail.
constexpr count_t most_workers = 100'000;
constexpr count_t largest_batch = count_t{1} << 30;
/// Any longer timeout would overflow the clock.
constexpr seconds longest_timeout{1e9};

void require(bool holds, const char* rule) {
  if (!holds) {
    throw std::invalid_argument{std::string{"troupe: "} + rule};
  }
}

} // namespace

actors::settings settle(const options& opts, const actors::job_shape& shape) {
  const count_t workers = opts.workers.value_or(1);
  const count_t batch = opts.batch.value_or(1);
  require(workers >= 1 && workers <= most_workers, "workers must be from 1 to 100,000");
  require(batch >= 1, "batch must be at least 1");
  require(opts.window.value_or(1) >= 1, "window must be at least 1");
  require(opts.window.value_or(batch) >= batch, "window must not be smaller than batch");
  require(opts.retries.count >= 0, "retries must not be negative");
  require(opts.retries.delay.count() >= 0, "a retry's delay must not be negative");
  require(opts.retries.count == 0 || !shape.folds,
          "retries are not for folds and mappers: a failed try may have changed the state");

  actors::settings how;
  how.workers = opts.workers.value_or(0);
  if (opts.batch) {
    how.batch = std::min(batch, largest_batch);
  }
  how.window = opts.window;
  how.stop = opts.stop;
  if (opts.timeout) {
    how.timeout = std::chrono::duration_cast<actors::duration>(
        std::clamp(*opts.timeout, seconds::zero(), longest_timeout));
  }
  if (opts.on_progress) {
    how.on_progress = [&opts, total = shape.total](count_t done) {
      opts.on_progress({done, total});
    };
  }
  how.may_stay = !opts.workers && !opts.timeout;
  return how;
}

void write_report(const actors::outcome& result, const options& opts) {
  if (opts.report == nullptr) {
    return;
  }
  report& made = *opts.report = {.done = result.alone.items, .failed_index = result.failed_index};
  for (const actors::tally& each : result.workers) {
    made.workers.push_back({each.items, each.busy});
    made.done += each.items;
  }
  if (result.alone.items > 0) { // The calling thread goes on as the first worker.
    made.workers.resize(std::max<std::size_t>(made.workers.size(), 1));
    made.workers.front().items += result.alone.items;
    made.workers.front().busy += result.alone.busy;
  }
}

void throw_if_stopped(const actors::outcome& result) {
  switch (result.how) {
  case actors::ending::finished:
    return;
  case actors::ending::failed:
    std::rethrow_exception(result.error);
  case actors::ending::cancelled:
    throw cancelled{};
  case actors::ending::timed_out:
    throw timed_out{};
  }
}

void run_job(actors::job& work, const options& opts) {
  const actors::outcome result = actors::run(work, settle(opts, work.shape()));
  write_report(result, opts);
  throw_if_stopped(result);
}

} // namespace detail
} // namespace troupe
