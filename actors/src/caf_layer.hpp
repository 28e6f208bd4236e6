#pragma once

// All that the graph needs of CAF and that differs between 0.17 and 1.x.

#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/allowed_unsafe_message_type.hpp>
#include <caf/event_based_actor.hpp>
#include <caf/type_id.hpp>

#if CAF_MAJOR_VERSION >= 1
#include <caf/anon_mail.hpp>
#include <caf/init_global_meta_objects.hpp>
#include <caf/scheduler.hpp>
#else
#include <caf/execution_unit.hpp>
#include <caf/scheduler/abstract_coordinator.hpp>
#include <caf/send.hpp>
#endif

/// Adds a type to a block of type ids, as a message that never leaves its process.
#define TROUPE_LOCAL_MESSAGE(block, type)                                                          \
  CAF_ADD_TYPE_ID(block, (type))                                                                   \
  CAF_ALLOW_UNSAFE_MESSAGE_TYPE(type)

namespace troupe::actors::layer {

/// Type ids are global. Troupe has the hundred from here on, far above a host program's own.
inline constexpr caf::type_id_t first_type_id = 7700;

#if CAF_MAJOR_VERSION >= 1

/// Makes a block of type ids known. CAF wants that done before any actor system starts.
template <class Block>
void register_types() {
  caf::core::init_global_meta_objects();
  caf::init_global_meta_objects<Block>();
}

/// One scheduler thread, which sleeps when idle.
inline caf::actor_system_config& with_sleepy_scheduler(caf::actor_system_config& config) {
  return config.set("caf.scheduler.policy", "sharing").set("caf.scheduler.max-threads", 1);
}

inline void schedule(caf::actor_system& system, caf::resumable* actor) {
  system.scheduler().schedule(actor);
}

template <class Message>
void send(const caf::actor& receiver, Message message) {
  caf::anon_mail(std::move(message)).send(receiver);
}

template <class Message>
void send_later(const caf::actor& receiver, caf::timespan delay, Message message) {
  caf::anon_mail(std::move(message)).delay(delay).send(receiver);
}

/// Is told when an actor has mail and nobody is running it.
class executor : public caf::scheduler {
public:
  explicit executor(caf::actor_system& /*system*/) {}
  virtual void give_turn(caf::resumable* actor) = 0;

private:
  void schedule(caf::resumable* actor) final { give_turn(actor); }
  void delay(caf::resumable* actor) final { give_turn(actor); }
  void start() final {}
  void stop() final {}
};

/// An actor that names its own executor, or null for the system's scheduler.
class placed_actor : public caf::event_based_actor {
public:
  using event_based_actor::event_based_actor;
  virtual executor* own_executor() = 0;

  bool enqueue(caf::mailbox_element_ptr message, caf::scheduler* /*sender*/) final {
    return event_based_actor::enqueue(std::move(message), own_executor());
  }
};

#else

template <class Block>
void register_types() {}

inline caf::actor_system_config& with_sleepy_scheduler(caf::actor_system_config& config) {
  return config.set("scheduler.policy", caf::atom("sharing")).set("scheduler.max-threads", 1);
}

inline void schedule(caf::actor_system& system, caf::resumable* actor) {
  system.scheduler().enqueue(actor);
}

template <class Message>
void send(const caf::actor& receiver, Message message) {
  caf::anon_send(receiver, std::move(message));
}

template <class Message>
void send_later(const caf::actor& receiver, caf::timespan delay, Message message) {
  caf::delayed_anon_send(receiver, delay, std::move(message));
}

class executor : public caf::execution_unit {
public:
  explicit executor(caf::actor_system& system) : execution_unit{&system} {}
  virtual void give_turn(caf::resumable* actor) = 0;

private:
  void exec_later(caf::resumable* actor) final { give_turn(actor); }
};

class placed_actor : public caf::event_based_actor {
public:
  using event_based_actor::enqueue;
  using event_based_actor::event_based_actor;
  virtual executor* own_executor() = 0;

  void enqueue(caf::mailbox_element_ptr message, caf::execution_unit* /*sender*/) final {
    event_based_actor::enqueue(std::move(message), own_executor());
  }

  /// CAF's own also wakes the clock's thread, to cancel timeouts that these actors never set.
  /// That costs more than all of a small job's messages.
  bool cleanup(caf::error&& reason, caf::execution_unit* host) final {
    mailbox().close();
    unregister_from_system();
    // NOLINTNEXTLINE(bugprone-parent-virtual-call)
    return monitorable_actor::cleanup(std::move(reason), host);
  }
};

#endif

} // namespace troupe::actors::layer
