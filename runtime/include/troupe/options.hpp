#pragma once

#include <troupe/retry.hpp>

#include <optional>
#include <stop_token>
#include <vector>

namespace troupe {

/// How far a call has come.
struct progress {
  std::int64_t done = 0;
  /// Known if the input has a size.
  std::optional<std::int64_t> total = {};
};

/// What one worker did.
struct worker_report {
  std::int64_t items = 0;
  std::chrono::nanoseconds busy = {};
};

/// What a call did, whether or not it failed.
struct report {
  /// Items whose function returned.
  std::int64_t done = 0;
  /// The item whose exception stopped the call.
  std::optional<std::int64_t> failed_index = {};
  /// One for each worker that was needed.
  std::vector<worker_report> workers = {};
};

/// The last argument of every call. Nonsense makes the call throw `std::invalid_argument`.
struct options {
  /// This many items at once, also when they block. Default: `usable_cpus()`.
  std::optional<std::int64_t> workers = {};
  /// A fixed batch size, never split. Default: it follows the measured time.
  std::optional<std::int64_t> batch = {};
  /// The most items taken from the input and not yet delivered. Default: a few batches a worker.
  std::optional<std::int64_t> window = {};
  /// For streams and unkeyed flow steps: false gives results as they finish.
  bool ordered = true;
  /// Makes the call throw `cancelled`.
  std::stop_token stop = {};
  /// For the whole call, which then throws `timed_out`.
  std::optional<seconds> timeout = {};
  /// Not for folds and mappers, whose failed try may have changed their state.
  retry_policy retries = {};
  /// Called about ten times a second and at the end, never twice at once.
  std::function<void(const progress&)> on_progress = {};
  troupe::report* report = nullptr;
};

/// The CPUs that this thread may run on, within the quota of its container.
[[nodiscard]] std::int64_t usable_cpus();

} // namespace troupe
