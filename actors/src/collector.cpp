// The collector merges sealed states, gives the source credit, and keeps the job's time.

#include "graph.hpp"

namespace troupe::actors {
namespace {

constexpr duration progress_interval = std::chrono::milliseconds{100};

class collector_actor : public graph_actor {
public:
  collector_actor(caf::actor_config& config, const std::shared_ptr<graph>& shared, seat kind)
      : graph_actor{config, shared, kind}, done_{shared->first} {}

  caf::behavior make_behavior() override {
    return {
        [this](const message::finished& batch) { count(batch.done); },
        [this](const message::undone& lost) { counted_early_ += lost.items; },
        [this](const message::delivered& results) { give_credit({}, results.items); },
        [this](message::sealed& last) { accept(last); },
        [this](const message::start&) { set_timer(); },
        [this](const message::tick&) {
          report_progress();
          set_timer();
        },
        [this](message::conclude& last) {
          report_progress();
          job_graph().unstarted = std::move(last.unstarted);
          quit();
        },
    };
  }

private:
  void count(tally ran) {
    const count_t again = std::min(counted_early_, ran.items);
    counted_early_ -= again;
    ran.items -= again;
    done_ += ran.items;
    give_credit(ran, job_graph().shape.streamed ? 0 : ran.items);
  }

  void give_credit(const tally& finished, count_t delivered) {
    if (job_graph().windowed) {
      post(job_graph().source, message::credit{finished, delivered});
    }
  }

  void accept(message::sealed& last) {
    graph& job = job_graph();
    const auto number = static_cast<std::size_t>(last.worker);
    job.tallies.resize(std::max(job.tallies.size(), number + 1));
    job.tallies[number] = last.done;
    const std::shared_ptr<sealed_state> state = std::move(last.state);
    if (state && !job.first_stop.stopped()) {
      job.attempt([&] { state->merge(); });
    }
  }

  void report_progress() {
    graph& job = job_graph();
    if (job.how.on_progress && !job.first_stop.stopped()) {
      job.attempt([&] { job.how.on_progress(done_); });
    }
  }

  /// Short timers, because CAF keeps an actor until its timer has fired.
  void set_timer() {
    graph& job = job_graph();
    const duration left = job.how.timeout.value_or(duration::max()) - (clock::now() - start_);
    if (left <= duration::zero()) {
      job.stop(ending::timed_out);
    } else {
      remind(std::min(left, progress_interval), message::tick{});
    }
  }

  clock::time_point start_ = clock::now();
  count_t done_;
  /// Items that are in `done_` and have to run again.
  count_t counted_early_ = 0;
};

} // namespace

caf::actor spawn_collector(const std::shared_ptr<graph>& shared, seat kind) {
  return spawn<collector_actor>(shared->where, shared, kind);
}

} // namespace troupe::actors
