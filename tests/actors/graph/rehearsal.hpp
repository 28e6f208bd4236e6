#pragma once

#include "graph.hpp"

#include <caf/actor_system_config.hpp>
#include <caf/scheduler/test_coordinator.hpp>

namespace troupe::test {

/// An actor system on CAF's deterministic scheduler, which handles one message when told to.
class rehearsal {
public:
  actors::stage& stage() { return stage_; }

  /// How many actors have a message to handle.
  [[nodiscard]] std::size_t ready() const { return scheduler_.jobs.size(); }

  /// The receiver and the next message of one of them.
  std::pair<caf::actor_id, caf::message> peek(std::size_t which) {
    auto& actor = dynamic_cast<caf::scheduled_actor&>(*scheduler_.jobs[which]);
    const caf::mailbox_element* mail = actor.peek_at_next_mailbox_element();
    return {actor.id(), mail != nullptr ? mail->copy_content_to_message() : caf::message{}};
  }

  void step(std::size_t which) {
    const auto chosen = scheduler_.jobs.begin() + static_cast<std::ptrdiff_t>(which);
    std::rotate(scheduler_.jobs.begin(), chosen, chosen + 1);
    scheduler_.run_once();
  }

private:
  caf::actor_system_config config_;
  caf::actor_system system_{config_.set("scheduler.policy", caf::atom("testing"))};
  caf::scheduler::test_coordinator& scheduler_ =
      dynamic_cast<caf::scheduler::test_coordinator&>(system_.scheduler());
  actors::stage stage_{system_, true};
};

} // namespace troupe::test
