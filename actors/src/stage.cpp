#include "stage.hpp"

#include "messages.hpp"

#include <troupe/actors/run.hpp>

#include <pthread.h>

namespace troupe::actors {
namespace {

/// Messages that an actor handles before the next one gets a turn.
constexpr std::size_t turn_length = 32;

thread_local errand* current_errand = nullptr;

/// Before a host program starts an actor system, and before any static initialiser calls troupe.
[[gnu::constructor(101)]] void register_messages() {
  layer::register_types<caf::id_block::troupe_graph>();
}

struct process_stage {
  caf::actor_system_config config;
  /// Its scheduler only runs actors that a timer has woken.
  caf::actor_system system{layer::with_sleepy_scheduler(config)};
  stage shared{system, false};
  /// In a forked child, the parent's: it has no threads here, but is no leak either.
  process_stage* inherited = nullptr;
};

std::mutex start_mutex;
process_stage* newest_stage = nullptr;
std::atomic<stage*> live_stage{nullptr};

} // namespace

stage& stage::shared() {
  if (stage* live = live_stage.load(std::memory_order_acquire)) {
    return *live;
  }
  [[maybe_unused]] static const int forks =
      pthread_atfork([] { start_mutex.lock(); }, [] { start_mutex.unlock(); },
                     [] {
                       live_stage = nullptr;
                       start_mutex.unlock();
                     });
  const std::lock_guard lock{start_mutex};
  if (live_stage == nullptr) {
    auto* started = new process_stage;
    started->inherited = std::exchange(newest_stage, started);
    live_stage = &started->shared;
  }
  return *live_stage;
}

desk& stage::borrow_desk() {
  if (const std::lock_guard lock{mutex_}; !idle_.empty()) {
    desk* last = idle_.back();
    idle_.pop_back();
    return *last;
  }
  auto made = std::make_shared<desk>();
  // Given a function with no argument, CAF 0.17 dereferences a null pointer, which UBSan refuses.
  system_.spawn<caf::detached + caf::hidden>([](const std::shared_ptr<desk>& at) { at->serve(); },
                                             made);
  return *made;
}

void stage::return_desk(desk& idle) {
  const std::lock_guard lock{mutex_};
  idle_.push_back(&idle);
}

seated_actor::seated_actor(caf::actor_config& config, stage& where, seat kind, desk* given)
    : placed_actor{config}, stage_{where}, seat_{where.scripted() ? seat::sender : kind},
      usher_{where.system(), seat_ == seat::own_thread   ? &where.borrow_desk()
                             : seat_ == seat::given_desk ? given
                                                         : nullptr} {}

void seated_actor::on_exit() {
  if (seat_ == seat::own_thread) {
    stage_.return_desk(*usher_.at());
  }
}

void seated_actor::usher::give_turn(caf::resumable* actor) {
  if (desk_ != nullptr) {
    desk_->add([this, actor] { take_turn(actor); });
  } else if (current_errand != nullptr) {
    current_errand->guests_.emplace_back(this, actor);
  } else {
    layer::schedule(system_, actor);
  }
}

void seated_actor::usher::take_turn(caf::resumable* actor) {
  if (actor->resume(this, turn_length) != caf::resumable::resume_later) {
    intrusive_ptr_release(actor);
  } else if (desk_ != nullptr) {
    give_turn(actor);
  } else {
    layer::schedule(system_, actor); // The sender has its own work to get back to.
  }
}

errand::errand() noexcept {
  if (current_errand == nullptr) {
    current_errand = this;
  }
}

errand::~errand() {
  if (current_errand != this) {
    return;
  }
  // NOLINTNEXTLINE(modernize-loop-convert): a guest's turn may add guests.
  for (std::size_t next = 0; next < guests_.size(); ++next) {
    const auto [usher, actor] = guests_[next];
    usher->take_turn(actor);
  }
  current_errand = nullptr;
}

struct background::state {
  std::function<void()> task;
  desk finished;
};

background::background(std::function<void()> task) {
  stage& where = stage::shared();
  auto shared = std::make_shared<state>();
  shared->task = std::move(task);
  desk& seat = where.borrow_desk();
  seat.add([&where, &seat, shared] {
    std::exchange(shared->task, nullptr)();
    where.return_desk(seat);
    shared->finished.close();
  });
  state_ = std::move(shared);
}

background& background::operator=(background&& other) noexcept {
  join();
  state_ = std::move(other.state_);
  return *this;
}

void background::join() noexcept {
  if (state_) {
    state_->finished.serve();
  }
}

} // namespace troupe::actors
