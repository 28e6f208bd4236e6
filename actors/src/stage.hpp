#pragma once

// The actor system, sending, and whose thread runs an actor.

#include "caf_layer.hpp"
#include "threads/desk.hpp"

#include <troupe/actors/job.hpp>

#include <mutex>

namespace troupe::actors {

/// An actor system, and the detached actors that lend their threads to jobs.
class stage {
public:
  /// The process's own. It starts on first use and is never destroyed, so `exit` cannot hang.
  static stage& shared();

  /// With `scripted`, there are no desks: the system's scheduler runs every actor.
  stage(caf::actor_system& system, bool scripted) : system_{system}, scripted_{scripted} {}

  [[nodiscard]] caf::actor_system& system() const noexcept { return system_; }
  [[nodiscard]] bool scripted() const noexcept { return scripted_; }

  /// A desk that a detached actor serves for the borrower alone. Starts one if none is idle.
  desk& borrow_desk();
  void return_desk(desk& idle);

private:
  caf::actor_system& system_;
  bool scripted_;
  std::mutex mutex_;
  std::vector<desk*> idle_;
};

/// Whose thread runs an actor.
enum class seat {
  /// Whoever sends it a message while it is idle, so that nobody has to be woken. Only for
  /// actors that run none of the caller's code and never block.
  sender,
  /// A detached actor's, until this actor quits.
  own_thread,
  /// The thread that serves the given desk.
  given_desk,
};

/// An event-based actor that runs where its `seat` says.
class seated_actor : public layer::placed_actor {
public:
  seated_actor(caf::actor_config& config, stage& where, seat kind, desk* given = nullptr);

  layer::executor* own_executor() override { return stage_.scripted() ? nullptr : &usher_; }
  void on_exit() override;

protected:
  template <class Message>
  void remind(duration delay, Message message) {
    layer::send_later(caf::actor_cast<caf::actor>(this), delay, std::move(message));
  }

private:
  /// Takes the actor to its seat when it has mail.
  class usher : public layer::executor {
  public:
    usher(caf::actor_system& system, desk* at) : executor{system}, system_{system}, desk_{at} {}
    void give_turn(caf::resumable* actor) override;
    void take_turn(caf::resumable* actor);
    [[nodiscard]] desk* at() const noexcept { return desk_; }

  private:
    caf::actor_system& system_;
    desk* desk_;
  };
  friend class errand;

  stage& stage_;
  seat seat_;
  usher usher_;
};

/// While one lives, actors seated with the sender queue up for this thread. The outermost
/// errand runs them as it ends.
class errand {
public:
  errand() noexcept;
  errand(const errand&) = delete;
  errand& operator=(const errand&) = delete;
  ~errand();

private:
  friend class seated_actor;
  std::vector<std::pair<seated_actor::usher*, caf::resumable*>> guests_;
};

template <class Message>
void post(const caf::actor& receiver, Message message) {
  const errand trip;
  layer::send(receiver, std::move(message));
}

/// Starts an actor, which first runs when it gets a message.
template <class Actor, class... Args>
caf::actor spawn(stage& where, Args&&... args) {
  return where.system().spawn<Actor, caf::lazy_init>(std::forward<Args>(args)...);
}

} // namespace troupe::actors
