// The supervisor hires workers, answers each "next, please", and broadcasts the stop.

#include "graph.hpp"
#include "policy/crew.hpp"

namespace troupe::actors {
namespace {

/// How often an open block is checked for a blocked source.
constexpr duration look_interval = std::chrono::microseconds{500};
/// How often items that wait are offered to nodes that may have joined.
constexpr duration review_interval = std::chrono::milliseconds{50};

class supervisor_actor : public graph_actor {
public:
  supervisor_actor(caf::actor_config& config, const std::shared_ptr<graph>& shared)
      : graph_actor{config, shared, seat::sender}, dealer_{shared->shape, shared->how} {}

  caf::behavior make_behavior() override {
    return {
        [this](message::next& asked) {
          dealer_.settle(asked.finished, asked.done);
          dealer_.take_back(std::move(asked.unstarted));
          crew_.finish(asked.worker, asked.depth);
          advance();
        },
        [this](message::returned& given) {
          dealer_.take_back(std::move(given.items));
          advance();
        },
        [this](const message::resigned& notice) {
          crew_.resign(notice.worker);
          advance();
        },
        [this](const message::review&) {
          reviewing_ = false;
          dealer_.look();
          job_graph().how.staff->review(job_graph());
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
  [[nodiscard]] bool stopped() const { return job_graph().first_stop.stopped(); }

  [[nodiscard]] bool can_hire() const {
    const settings& how = job_graph().how;
    return how.staff ? how.staff->has_room() : std::ssize(workers_) < how.workers;
  }

  void advance() {
    const clock::time_point now = clock::now();
    while (!stopped() && (crew_.has_idle() || can_hire())) {
      batch_ptr items = dealer_.deal(now);
      if (!items) {
        wait_for_work();
        break;
      }
      if (crew_.has_idle() || hire()) {
        assign(crew_.take_idle(), std::move(items));
      } else {
        dealer_.settle(items, {});
      }
    }
    if (job_graph().how.staff && !stopped()) {
      tend_nodes(now);
    }
    if (present_ == 0 && dealer_.input_ended() && (stopped() || !dealer_.has_backlog())) {
      post(job_graph().collector, message::conclude{dealer_.withdraw()});
      workers_.clear();
      quit();
    }
  }

  /// Deals ahead to busy workers, which is only done across a network.
  void tend_nodes(clock::time_point now) {
    dismiss(crew_.take_resigned());
    job_graph().batches_wanted = crew_.depth();
    while (dealer_.has_backlog()) {
      const std::optional<count_t> worker = crew_.take_busy();
      if (!worker) {
        break;
      }
      assign(*worker, dealer_.deal(now));
    }
    if ((dealer_.has_backlog() || dealer_.needs_look()) && !std::exchange(reviewing_, true)) {
      remind(review_interval, message::review{});
    }
  }

  void assign(count_t worker, batch_ptr items) {
    post(workers_[static_cast<std::size_t>(worker)], message::assign{std::move(items)});
  }

  void dismiss(const std::vector<count_t>& workers) {
    for (const count_t worker : workers) {
      post(workers_[static_cast<std::size_t>(worker)], message::dismiss{});
    }
  }

  bool hire() {
    graph& job = job_graph();
    const count_t number = std::ssize(workers_);
    const seat kind = number == 0 && job.caller_works ? seat::given_desk : seat::own_thread;
    job.attempt([&] {
      if (caf::actor hired = job.how.staff ? job.how.staff->hire(shared_graph(), kind, number)
                                           : spawn_worker(shared_graph(), kind, number)) {
        workers_.push_back(std::move(hired));
        crew_.add();
        ++present_;
      }
    });
    return crew_.has_idle();
  }

  /// A worker could take a batch, and there is none.
  void wait_for_work() {
    if (dealer_.input_ended()) {
      dismiss(crew_.release_idle());
    } else if (dealer_.needs_look() && !std::exchange(looking_, true)) {
      remind(look_interval, message::tick{});
    }
  }

  dealer dealer_;
  crew crew_;
  std::vector<caf::actor> workers_;
  /// Workers that have not left.
  count_t present_ = 0;
  bool looking_ = false;
  bool reviewing_ = false;
};

} // namespace

caf::actor spawn_supervisor(const std::shared_ptr<graph>& shared) {
  return spawn<supervisor_actor>(shared->where, shared);
}

} // namespace troupe::actors
