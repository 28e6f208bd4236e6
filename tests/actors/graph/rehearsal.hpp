#pragma once

#include "graph.hpp"

#if CAF_MAJOR_VERSION >= 1
#include <caf/detail/actor_system_access.hpp>
#else
#include <caf/scheduler/test_coordinator.hpp>
#endif

namespace troupe::test {

/// An actor system on a deterministic scheduler, which handles one message when told to.
class rehearsal {
public:
  actors::stage& stage() { return stage_; }

  /// How many actors have a message to handle.
  [[nodiscard]] std::size_t ready() const { return scheduler_.jobs.size(); }

  /// The receiver and the next message of one of them.
  std::pair<caf::actor_id, caf::message> peek(std::size_t which) {
    auto& actor = dynamic_cast<caf::scheduled_actor&>(*scheduler_.jobs[which]);
    const caf::mailbox_element* mail = actor.peek_at_next_mailbox_element();
    return {actor.id(), mail != nullptr ? content_of(*mail) : caf::message{}};
  }

  void step(std::size_t which) {
    const auto chosen = scheduler_.jobs.begin() + static_cast<std::ptrdiff_t>(which);
    std::rotate(scheduler_.jobs.begin(), chosen, chosen + 1);
    scheduler_.run_once();
  }

private:
  caf::actor_system_config config_;

#if CAF_MAJOR_VERSION >= 1
  /// CAF 1.x keeps its own in its test library, where the order cannot be chosen.
  struct coordinator : actors::layer::executor {
    using executor::executor;
    ~coordinator() override { std::ranges::for_each(jobs, &caf::resumable::deref_resumable); }
    void give_turn(caf::resumable* actor) override { jobs.push_back(actor); }
    void run_once() {
      caf::resumable* actor = jobs.front();
      jobs.pop_front();
      if (actor->resume(this, 1) == caf::resumable::resume_later) {
        jobs.push_front(actor);
      } else {
        actor->deref_resumable();
      }
    }
    std::deque<caf::resumable*> jobs;
  };

  static caf::message content_of(const caf::mailbox_element& mail) { return mail.content(); }
  static void set_up(caf::actor_system& system, caf::actor_system_config& /*config*/,
                     void* /*data*/) {
    caf::detail::actor_system_access{system}.scheduler(std::make_unique<coordinator>(system));
  }
  caf::actor_system system_{config_, set_up, nullptr};
#else
  using coordinator = caf::scheduler::test_coordinator;
  static caf::message content_of(const caf::mailbox_element& mail) {
    return mail.copy_content_to_message();
  }
  caf::actor_system system_{config_.set("scheduler.policy", caf::atom("testing"))};
#endif

  coordinator& scheduler_ = dynamic_cast<coordinator&>(system_.scheduler());
  actors::stage stage_{system_, true};
};

} // namespace troupe::test
