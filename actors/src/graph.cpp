#include "graph.hpp"

#include "policy/credit_window.hpp"
#include "policy/crowd.hpp"
#include "policy/small_job.hpp"

namespace troupe::actors {
namespace {

settings with_workers(settings how) {
  how.workers = how.workers > 0 ? how.workers : usable_cpus();
  return how;
}

settings relocated(job& work, settings how) {
  work.relocate(how);
  return how;
}

outcome run_graph(job& work, settings how, count_t first) {
  static std::atomic<count_t> hired{0};
  std::optional<crowd_share> share;
  work.relocate(how);
  if (how.workers == 0) {
    how.workers = share.emplace(hired, usable_cpus()).workers();
  }
  return graph::launch(stage::shared(), work, how, true, first)->wait();
}

} // namespace

graph::graph(stage& on, job& to_do, const settings& choices, count_t first_item)
    : where{on}, work{to_do}, shape{to_do.shape()}, how{with_workers(choices)}, first{first_item},
      windowed{credit_window::applies(shape, choices)} {}

std::shared_ptr<graph> graph::launch(stage& where, job& work, const settings& how,
                                     bool caller_waits, count_t first) {
  auto shared = std::make_shared<graph>(where, work, how, first);
  graph& self = *shared;
  work.open(self.first_stop.token());
  const bool timed = how.on_progress || how.timeout;
  // The calling thread works only if the collector, which may share it, has nothing urgent to do.
  self.caller_works = caller_waits && !self.windowed && !timed;
  const seat for_callers_code = caller_waits ? seat::given_desk : seat::own_thread;
  try {
    self.collector =
        spawn_collector(shared, timed || self.shape.folds ? for_callers_code : seat::sender);
    self.source =
        spawn_source(shared, self.shape.input == supply::indexed ? seat::sender : seat::own_thread);
  } catch (...) { // No thread could be started.
    self.first_stop.stop(ending::failed, std::current_exception());
    if (self.collector) {
      post(self.collector, message::conclude{});
    } else {
      work.ended();
      self.caller.close();
    }
    return shared;
  }
  self.supervisor = spawn_supervisor(shared);
  if (how.stop.stop_possible()) {
    self.on_cancel.emplace(how.stop, [&self] { self.stop(ending::cancelled); });
  }
  if (timed) {
    post(self.collector, message::start{});
  }
  post(self.source, message::start{});
  return shared;
}

void graph::stop(ending why, const std::exception_ptr& error, std::optional<count_t> index) {
  if (first_stop.stop(why, error, index)) {
    post(supervisor, message::failed{});
  }
}

outcome graph::wait() {
  caller.serve();
  on_cancel.reset();
  source = supervisor = collector = nullptr;
  if (const auto error = work.close(std::exchange(unstarted, {}), first_stop.stopped())) {
    first_stop.stop(ending::failed, error);
  }
  outcome result;
  first_stop.hand_over(result);
  result.workers = std::move(tallies);
  return result;
}

graph_actor::graph_actor(caf::actor_config& config, std::shared_ptr<graph> shared, seat kind)
    : seated_actor{config, shared->where, kind, &shared->caller}, graph_{std::move(shared)} {
  ++graph_->actors;
}

void graph_actor::on_exit() {
  seated_actor::on_exit();
  if (--graph_->actors == 0) {
    graph_->work.ended();
    graph_->caller.close();
  }
}

outcome run(job& work, const settings& how) {
  const job_shape shape = work.shape();
  outcome result;
  if (!run_small(work, shape, how, result)) {
    const tally alone = result.alone;
    result = run_graph(work, how, alone.items);
    result.alone = alone;
  }
  remember_cost(shape, result);
  return result;
}

running_job::running_job(job& work, const settings& how)
    : graph_{graph::launch(stage::shared(), work, relocated(work, how), false)} {}

const std::stop_token& running_job::token() const noexcept {
  return graph_->first_stop.token();
}

void running_job::deliver(count_t items) {
  post(graph_->collector, message::delivered{items});
}

void running_job::cancel() {
  graph_->stop(ending::cancelled);
}

bool running_job::called_off() const {
  const ending how = graph_->first_stop.how();
  return how == ending::cancelled || how == ending::timed_out;
}

outcome running_job::wait() {
  return graph_->wait();
}

} // namespace troupe::actors
