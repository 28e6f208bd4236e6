#pragma once

// Every message of the graph. The README beside this folder gives the protocol.

#include "policy/dealer.hpp"

#include <caf/allowed_unsafe_message_type.hpp>

namespace troupe::actors::message {

/// Caller to source and collector: the job begins.
struct start {};
/// Source to supervisor: a block is being filled.
struct opened {
  std::shared_ptr<block> items;
};
/// Source to supervisor: a block is complete.
struct filled {
  std::shared_ptr<block> items;
};
/// Source to supervisor: no more blocks will come.
struct exhausted {};
/// Supervisor to worker.
struct assign {
  batch_ptr items;
};
/// Worker to supervisor: "next, please".
struct next {
  count_t worker;
  batch_ptr finished;
  tally done;
  span unstarted;
};
/// Worker to collector: items are finished.
struct finished {
  tally done;
};
/// Reader to collector: it has had the results of that many items.
struct delivered {
  count_t items;
};
/// Collector to source.
struct credit {
  tally finished;
  count_t delivered;
};
/// Supervisor to worker: there is nothing more for it.
struct dismiss {};
/// Worker to collector: all that it did, and its fold state if it has one.
struct sealed {
  count_t worker;
  tally done;
  std::shared_ptr<sealed_state> state;
};
/// Worker to supervisor: its last message.
struct left {};
/// Anyone to supervisor: the verdict is set.
struct failed {};
/// Supervisor to source and workers.
struct stop {};
/// Supervisor to collector: the source and all workers have left.
struct conclude {
  std::vector<span> unstarted;
};
/// An actor's timer.
struct tick {};

} // namespace troupe::actors::message

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(troupe::actors::message::start)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(troupe::actors::message::opened)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(troupe::actors::message::filled)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(troupe::actors::message::exhausted)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(troupe::actors::message::assign)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(troupe::actors::message::next)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(troupe::actors::message::finished)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(troupe::actors::message::delivered)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(troupe::actors::message::credit)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(troupe::actors::message::dismiss)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(troupe::actors::message::sealed)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(troupe::actors::message::left)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(troupe::actors::message::failed)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(troupe::actors::message::stop)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(troupe::actors::message::conclude)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(troupe::actors::message::tick)
