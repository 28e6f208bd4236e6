// A porter is all that a worker on a node sees of its job: it stands for the driver's supervisor
// and collector, and turns packets into the graph's messages and back.

#include "net/node/porter.hpp"

namespace troupe::actors::net {
namespace {

/// A lane's job, together with the graph of two actors that runs it.
struct guest final : guest_job {
  guest(packet opening, surroundings around)
      : guest_job{std::move(opening), std::move(around)},
        actors{stage::shared(), *this, alone(), 0} {}

  static settings alone() {
    settings how;
    how.workers = 1;
    return how;
  }

  void ended() noexcept override { actors.supervisor = actors.collector = nullptr; }

  graph actors;
};

class porter : public graph_actor {
public:
  porter(caf::actor_config& config, const std::shared_ptr<graph>& shared, guest& lane)
      : graph_actor{config, shared, seat::sender}, lane_{lane} {}

  caf::behavior make_behavior() override {
    job_graph().attempt([&] { worker_ = spawn_worker(shared_graph(), seat::own_thread, 0); });
    return {
        [this](message::heard& news) { obey(std::move(news.said), news.at); },
        [this](const message::next& asked) { send_results(asked); },
        [this](const message::sealed& last) { send_state(last); },
        [this](const message::failed&) { send_error(); },
        [](const message::finished&) {}, // The driver counts.
        [this](const message::left&) { leave(); },
    };
  }

private:
  void obey(packet said, clock::time_point when) {
    const packet_kind kind = said.head.kind;
    if (kind == packet_kind::stop) {
      job_graph().stop(ending::cancelled);
    } else if (kind == packet_kind::answer) {
      lane_.answer(said.head.count != 0);
    } else if (!worker_) {
      if (kind == packet_kind::close) {
        leave();
      }
    } else if (kind == packet_kind::run) {
      auto items = std::make_shared<parcel>(std::move(said), when);
      auto dealt =
          std::make_shared<batch>(span{items, items->first, items->first + items->capacity}, when);
      items->dealt = dealt.get();
      post(worker_, message::assign{std::move(dealt)});
    } else if (kind == packet_kind::seal) {
      post(worker_, message::seal{});
    } else {
      post(worker_, message::dismiss{});
    }
  }

  void send_results(const message::next& asked) {
    send_error(); // First, lest the driver deal the item that threw to another worker.
    auto& ran = static_cast<parcel&>(*asked.finished->whole().items);
    lane_.tell({.kind = packet_kind::ran,
                .count = ran.done,
                .busy_ns = asked.done.busy.count(),
                .held_ns = duration{clock::now() - ran.arrived}.count()},
               std::move(ran.results));
  }

  void send_state(const message::sealed& last) {
    if (job_graph().first_stop.stopped()) {
      return; // The worker has not sealed what it did.
    }
    if (auto* const state = static_cast<encoded_state*>(last.state.get())) {
      lane_.tell({.kind = packet_kind::sealed, .busy_ns = state->cost.count()},
                 std::move(state->bytes));
    }
  }

  void send_error() {
    if (job_graph().first_stop.how() != ending::failed || std::exchange(error_sent_, true)) {
      return;
    }
    outcome result;
    job_graph().first_stop.hand_over(result);
    lane_.tell({.kind = packet_kind::failed, .first = result.failed_index.value_or(-1)},
               describe(result.error));
  }

  void leave() {
    send_error();
    lane_.tell({packet_kind::closed});
    worker_ = nullptr;
    quit();
  }

  guest& lane_;
  caf::actor worker_;
  bool error_sent_ = false;
};

} // namespace

caf::actor spawn_porter(packet opening, guest_job::surroundings around) {
  const auto lane = std::make_shared<guest>(std::move(opening), std::move(around));
  const std::shared_ptr<graph> shared{lane, &lane->actors};
  caf::actor made = spawn<porter>(shared->where, shared, *lane);
  shared->supervisor = shared->collector = made;
  return made;
}

} // namespace troupe::actors::net
