#pragma once

// A keyed call or a flow is several jobs on the graph. They share one set of options, one stop and
// one first error.

#include <troupe/detail/execute.hpp>

namespace troupe::detail {

/// What a job's items are, which decides the options that it takes.
enum class pass_over {
  /// The caller's input. These passes make up the progress and the report.
  input,
  /// Rows that an earlier pass gave.
  rows,
  /// Partitions, to which `batch`, `window` and `retries` do not apply.
  partitions,
};

/// The jobs of one call.
class passes {
public:
  using task = std::function<void()>;

  /// Starts the clock of `opts.timeout`. Throws `std::invalid_argument` for nonsense.
  explicit passes(const options& opts);
  ~passes();

  /// Runs the whole call, ends what it left running, and throws the first error. Call it once.
  void run(const task& body);
  /// Runs tasks at the same time, and throws unless all succeed.
  void together(std::span<const task> tasks);
  /// Starts a task that `run` waits for. Its exception stops the call.
  void beside(task work);
  /// Calls `work` for each number below `count`, on this machine's workers.
  void spread(std::size_t count, const std::function<void(std::size_t)>& work);

  /// Stops the call with `reason`, unless it has stopped.
  void call_off(const std::exception_ptr& reason);
  /// From now on, a job that fails stops the call at once, not when its functions have returned.
  void watch_jobs() noexcept;
  /// From now on, the timeout also holds while no job runs, as when a stream's last rows wait.
  void keep_time();

  [[nodiscard]] const options& opts() const noexcept;
  /// Fires when the call stops or ends.
  [[nodiscard]] std::stop_token token() const noexcept;

private:
  friend class pass;
  struct state;
  std::unique_ptr<state> state_;
};

/// One job of a call.
class pass {
  struct alarm {
    void operator()() const noexcept;
    passes* all;
  };

public:
  /// Throws if the call has stopped or is out of time.
  pass(passes& all, pass_over items);
  pass(const pass&) = delete;
  ~pass();

  [[nodiscard]] options& opts() noexcept { return opts_; }

  /// Runs the job to its end.
  template <class Place, class Range, class Kernel, class Sink>
  void execute(const Place& where, Range&& items, Kernel kernel, Sink& sink) {
    job_at<Place, Range, Kernel, Sink> job{where, std::forward<Range>(items), std::move(kernel),
                                           sink, opts_};
    run(job);
  }

  /// While the result lives, the stop of a job with this token stops the whole call.
  [[nodiscard]] auto watch(const std::same_as<std::stop_token> auto& job) {
    return std::stop_callback{job, alarm{&all_}};
  }

private:
  void run(actors::job& work);

  passes& all_;
  options opts_;
  report report_;
};

/// Runs `body` as the whole of a call, and returns what it gives.
template <class Body>
auto result_of_passes(passes& all, Body body) {
  std::optional<decltype(body())> result;
  all.run([&] { result.emplace(body()); });
  return std::move(*result);
}

} // namespace troupe::detail
