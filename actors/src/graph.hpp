#pragma once

#include "messages.hpp"
#include "stage.hpp"
#include "threads/verdict.hpp"

namespace troupe::actors {

/// What the actors of one job share.
struct graph {
  /// Starts the source, supervisor and collector. With `caller_waits`, the calling thread must
  /// go straight to `wait`, where it runs some of them. Items before `first` are skipped.
  static std::shared_ptr<graph> launch(stage& where, job& work, const settings& how,
                                       bool caller_waits, count_t first = 0);

  graph(stage& on, job& to_do, const settings& choices, count_t first_item);

  /// Stops the job unless it has stopped already.
  void stop(ending why, const std::exception_ptr& error = nullptr,
            std::optional<count_t> index = std::nullopt);
  /// Calls the caller's code, and stops the job if it throws.
  template <class Function>
  void attempt(Function&& function) {
    try {
      function();
    } catch (...) {
      stop(ending::failed, std::current_exception());
    }
  }
  /// Waits until every actor has quit.
  outcome wait();

  stage& where;
  job& work;
  const job_shape shape;
  const settings how;
  const count_t first;
  /// Whether the source waits for credit.
  const bool windowed;
  /// Whether the first worker runs on the calling thread.
  bool caller_works = false;

  caf::actor source;
  caf::actor supervisor;
  caf::actor collector;

  alignas(64) verdict first_stop;
  /// Actors that have not quit.
  alignas(64) std::atomic<count_t> actors{0};
  /// How many batches the workers on nodes want at once, which the window has to cover.
  std::atomic<count_t> batches_wanted{0};
  /// The calling thread's desk, which closes when the last actor quits.
  desk caller;
  /// Written by the collector.
  std::vector<tally> tallies;
  std::vector<span> unstarted;
  std::optional<std::stop_callback<std::function<void()>>> on_cancel;
};

/// An actor of one job.
class graph_actor : public seated_actor {
public:
  graph_actor(caf::actor_config& config, std::shared_ptr<graph> shared, seat kind);
  void on_exit() override;

protected:
  [[nodiscard]] graph& job_graph() const noexcept { return *graph_; }
  [[nodiscard]] const std::shared_ptr<graph>& shared_graph() const noexcept { return graph_; }

private:
  std::shared_ptr<graph> graph_;
};

/// Hires the workers of a job that runs on nodes. Only its supervisor calls it.
class agency {
public:
  virtual ~agency() = default;
  [[nodiscard]] virtual bool has_room() = 0;
  /// An actor that answers as a worker does, or null if the room has gone.
  virtual caf::actor hire(const std::shared_ptr<graph>& shared, seat kind, count_t number) = 0;
  /// Called at intervals while items wait. Stops the job once there is no hope of a worker.
  virtual void review(graph& job) = 0;
};

caf::actor spawn_source(const std::shared_ptr<graph>& shared, seat kind);
caf::actor spawn_supervisor(const std::shared_ptr<graph>& shared);
caf::actor spawn_worker(const std::shared_ptr<graph>& shared, seat kind, count_t number);
caf::actor spawn_collector(const std::shared_ptr<graph>& shared, seat kind);

} // namespace troupe::actors
