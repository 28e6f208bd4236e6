// A worker runs one batch at a time, and asks for the next when it is idle.

#include "graph.hpp"
#include "policy/strip_loop.hpp"

namespace troupe::actors {
namespace {

class worker_actor : public graph_actor {
public:
  worker_actor(caf::actor_config& config, const std::shared_ptr<graph>& shared, seat kind,
               count_t number)
      : graph_actor{config, shared, kind}, number_{number},
        loop_{std::in_place, shared->work, shared->shape, shared->how, shared->first_stop} {}

  caf::behavior make_behavior() override {
    return {
        [this](message::assign& given) { work_on(std::move(given.items)); },
        [this](const message::seal&) { hand_in(seal()); },
        [this](const message::dismiss&) { leave(); },
        [this](const message::stop&) { leave(); },
    };
  }

private:
  void work_on(batch_ptr items) {
    graph& job = job_graph();
    strip_loop::result ran = loop_->run(*items);
    if (ran.error) {
      job.stop(ending::failed, ran.error, ran.failed_index);
    }
    total_.items += ran.done.items;
    total_.busy += ran.done.busy;
    if (job.windowed || job.how.on_progress) {
      post(job.collector, message::finished{ran.done});
    }
    post(job.supervisor,
         message::next{number_, std::move(items), ran.done, std::move(ran.unstarted)});
  }

  std::shared_ptr<sealed_state> seal() {
    graph& job = job_graph();
    std::shared_ptr<sealed_state> state;
    if (!job.first_stop.stopped()) {
      job.attempt([&] { state = loop_->seal(); });
    }
    return state;
  }

  void hand_in(std::shared_ptr<sealed_state> state) {
    post(job_graph().collector, message::sealed{number_, total_, std::move(state)});
  }

  void leave() {
    std::shared_ptr<sealed_state> state = seal();
    loop_.reset();
    hand_in(std::move(state));
    post(job_graph().supervisor, message::left{});
    quit();
  }

  count_t number_;
  std::optional<strip_loop> loop_;
  tally total_;
};

} // namespace

caf::actor spawn_worker(const std::shared_ptr<graph>& shared, seat kind, count_t number) {
  return spawn<worker_actor>(shared->where, shared, kind, number);
}

} // namespace troupe::actors
