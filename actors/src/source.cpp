// The source takes items from the input, as far as its credit goes.

#include "graph.hpp"
#include "policy/credit_window.hpp"
#include "threads/reader_stop.hpp"

namespace troupe::actors {
namespace {

class source_actor : public graph_actor {
public:
  source_actor(caf::actor_config& config, const std::shared_ptr<graph>& shared, seat kind)
      : graph_actor{config, shared, kind}, window_{shared->shape, shared->how} {
    const tally skipped{.items = shared->first};
    window_.take(skipped);
    window_.finish(skipped);
    window_.deliver(skipped.items);
  }

  caf::behavior make_behavior() override {
    return {
        [this](const message::start&) { supply_items(); },
        [this](const message::credit& credit) {
          window_.widen(job_graph().batches_wanted);
          window_.finish(credit.finished);
          window_.deliver(credit.delivered);
          supply_items();
        },
        [this](const message::stop&) { leave(); },
    };
  }

private:
  void supply_items() {
    graph& job = job_graph();
    const bool indexed = job.shape.input == supply::indexed;
    bool more = !indexed || window_.taken() < job.shape.total;
    while (more && !job.first_stop.stopped()) {
      const count_t room = window_.room();
      if (room == 0) {
        return;
      }
      more = indexed ? number(room) : read(room);
    }
    leave();
  }

  /// Makes a block of indices. Returns whether the input has more.
  bool number(count_t size) {
    auto items = std::make_shared<block>(window_.taken(), size);
    items->filled = size;
    window_.take({.items = size});
    post(job_graph().supervisor, message::filled{std::move(items)});
    return window_.taken() < job_graph().shape.total;
  }

  /// Makes a block of stored items. Returns whether the input may have more.
  bool read(count_t size) {
    graph& job = job_graph();
    std::shared_ptr<block> items;
    clock::time_point start;
    bool more = false;
    job.attempt([&] {
      items = job.work.allocate(window_.taken(), size);
      const bool wants_whole = job.how.batch && !job.shape.streamed;
      if (job.shape.input == supply::stepped && items->capacity > 1 && !wants_whole) {
        post(job.supervisor, message::opened{items});
      }
      start = clock::now();
      const reading_for ambient{job.first_stop.token()};
      more = job.work.fill(*items, job.first_stop.token());
    });
    if (items) {
      window_.take({items->filled, clock::now() - start});
      post(job.supervisor, message::filled{std::move(items)});
    }
    return more;
  }

  void leave() {
    post(job_graph().supervisor, message::exhausted{});
    quit();
  }

  credit_window window_;
};

} // namespace

caf::actor spawn_source(const std::shared_ptr<graph>& shared, seat kind) {
  return spawn<source_actor>(shared->where, shared, kind);
}

} // namespace troupe::actors
