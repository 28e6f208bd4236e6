#pragma once

#include <troupe/actors/job.hpp>

#include <exception>
#include <functional>
#include <vector>

namespace troupe::actors {

class agency;

/// The caller's choices, already checked.
struct settings {
  /// 0 is one for each usable CPU.
  count_t workers = 0;
  std::optional<count_t> batch;
  std::optional<count_t> window;
  std::stop_token stop;
  std::optional<duration> timeout;
  /// Gets the number of items done.
  std::function<void(count_t)> on_progress;
  /// Whether a job too small to be worth waking anyone may stay on the calling thread.
  bool may_stay = false;
  /// Set if the workers are on nodes.
  std::shared_ptr<agency> staff;
  /// How long a batch should take, where its messages cost more than they do in one process.
  std::optional<duration> batch_time;
};

/// What one worker did.
struct tally {
  count_t items = 0;
  duration busy{};
};

/// Why a job ended.
enum class ending { finished, failed, cancelled, timed_out };

struct outcome {
  ending how = ending::finished;
  /// Set if `how` is `failed`.
  std::exception_ptr error;
  std::optional<count_t> failed_index;
  /// The part done on the calling thread before any actor started.
  tally alone;
  std::vector<tally> workers;
};

/// Runs a job to its end. The calling thread hosts some of the job's actors, and no others.
outcome run(job& work, const settings& how);

struct graph;

/// A job that runs while its caller does something else. Its owner must `wait` for it.
class running_job {
public:
  running_job(job& work, const settings& how);

  /// Frees the credit of items whose results the reader has had.
  void deliver(count_t items);
  void cancel();
  /// Fires when the job stops early, for any reason.
  [[nodiscard]] const std::stop_token& token() const noexcept;
  /// Whether the job was cancelled or has timed out.
  [[nodiscard]] bool called_off() const;
  /// Waits until no actor of the job is left. Call it once.
  outcome wait();

private:
  std::shared_ptr<graph> graph_;
};

/// Runs a function that does not throw on one of the workers' threads. Joins when dropped.
class background {
public:
  background() = default;
  explicit background(std::function<void()> task);
  background(background&&) noexcept = default;
  background& operator=(background&& other) noexcept;
  ~background() { join(); }

  /// Waits until the function has returned and is destroyed.
  void join() noexcept;

private:
  struct state;
  std::shared_ptr<state> state_;
};

/// The CPUs that this thread may use, within the quota of the process's control group.
[[nodiscard]] count_t usable_cpus();

/// The stop token of the job whose input this thread is reading, if it is reading one.
[[nodiscard]] std::stop_token reader_stop() noexcept;

} // namespace troupe::actors
