// The supervisor hires workers, answers each "next, please", and broadcasts the stop.

#include "graph.hpp"

namespace troupe::actors {
namespace {

/// How often an open block is checked for a blocked source.
constexpr duration look_interval = std::chrono::microseconds{500};

class supervisor_actor : public graph_actor {
public:
  supervisor_actor(caf::actor_config& config, const std::shared_ptr<graph>& shared)
      : graph_actor{config, shared, seat::sender}, dealer_{shared->shape, shared->how} {}

  caf::behavior make_behavior() override {
    return {
        [this](message::next& asked) {
          dealer_.settle(asked.finished, asked.done);
          dealer_.take_back(std::move(asked.unstarted));
          idle_.push_back(asked.worker);
          advance();
        },
        [this](const message::filled& block) {
          dealer_.add(block.items);
          advance();
        },
        [this](message::opened& block) {
          dealer_.open(std::move(block.items));
          advance();
        },
        [this](const message::tick&) {
          looking_ = false;
          dealer_.look();
          advance();
        },
        [this](const message::exhausted&) {
          dealer_.end_input();
          advance();
        },
        [this](const message::left&) {
          --present_;
          advance();
        },
        [this](const message::failed&) {
          post(job_graph().source, message::stop{});
          for (const caf::actor& worker : workers_) {
            post(worker, message::stop{});
          }
          advance();
        },
    };
  }

private:
  [[nodiscard]] bool can_deal() const {
    const graph& job = job_graph();
    return !job.first_stop.stopped() && (!idle_.empty() || std::ssize(workers_) < job.how.workers);
  }

  void advance() {
    const clock::time_point now = clock::now();
    while (can_deal()) {
      batch_ptr items = dealer_.deal(now);
      if (!items) {
        wait_for_work();
        break;
      }
      assign(std::move(items));
    }
    if (present_ == 0 && dealer_.input_ended()) {
      post(job_graph().collector, message::conclude{dealer_.withdraw()});
      workers_.clear();
      quit();
    }
  }

  void assign(batch_ptr items) {
    if (idle_.empty() && !hire()) {
      dealer_.settle(items, {});
      return;
    }
    post(workers_[static_cast<std::size_t>(idle_.back())], message::assign{std::move(items)});
    idle_.pop_back();
  }

  bool hire() {
    graph& job = job_graph();
    const count_t number = std::ssize(workers_);
    const seat kind = number == 0 && job.caller_works ? seat::given_desk : seat::own_thread;
    job.attempt([&] {
      workers_.push_back(spawn_worker(shared_graph(), kind, number));
      idle_.push_back(number);
      ++present_;
    });
    return !idle_.empty();
  }

  /// A worker could take a batch, and there is none.
  void wait_for_work() {
    if (dealer_.input_ended()) {
      for (const count_t worker : std::exchange(idle_, {})) {
        post(workers_[static_cast<std::size_t>(worker)], message::dismiss{});
      }
    } else if (dealer_.needs_look() && !std::exchange(looking_, true)) {
      remind(look_interval, message::tick{});
    }
  }

  dealer dealer_;
  std::vector<caf::actor> workers_;
  /// The numbers of workers that have asked for a batch. The last to ask gets the next one.
  std::vector<count_t> idle_;
  /// Workers that have not left.
  count_t present_ = 0;
  bool looking_ = false;
};

} // namespace

caf::actor spawn_supervisor(const std::shared_ptr<graph>& shared) {
  return spawn<supervisor_actor>(shared->where, shared);
}

} // namespace troupe::actors
