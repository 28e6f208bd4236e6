#pragma once

// Every message of the graph. The README beside this folder gives the protocol.

#include "caf_layer.hpp"
#include "policy/dealer.hpp"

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

CAF_BEGIN_TYPE_ID_BLOCK(troupe_graph, troupe::actors::layer::first_type_id)
TROUPE_LOCAL_MESSAGE(troupe_graph, troupe::actors::message::start)
TROUPE_LOCAL_MESSAGE(troupe_graph, troupe::actors::message::opened)
TROUPE_LOCAL_MESSAGE(troupe_graph, troupe::actors::message::filled)
TROUPE_LOCAL_MESSAGE(troupe_graph, troupe::actors::message::exhausted)
TROUPE_LOCAL_MESSAGE(troupe_graph, troupe::actors::message::assign)
TROUPE_LOCAL_MESSAGE(troupe_graph, troupe::actors::message::next)
TROUPE_LOCAL_MESSAGE(troupe_graph, troupe::actors::message::finished)
TROUPE_LOCAL_MESSAGE(troupe_graph, troupe::actors::message::delivered)
TROUPE_LOCAL_MESSAGE(troupe_graph, troupe::actors::message::credit)
TROUPE_LOCAL_MESSAGE(troupe_graph, troupe::actors::message::dismiss)
TROUPE_LOCAL_MESSAGE(troupe_graph, troupe::actors::message::sealed)
TROUPE_LOCAL_MESSAGE(troupe_graph, troupe::actors::message::left)
TROUPE_LOCAL_MESSAGE(troupe_graph, troupe::actors::message::failed)
TROUPE_LOCAL_MESSAGE(troupe_graph, troupe::actors::message::stop)
TROUPE_LOCAL_MESSAGE(troupe_graph, troupe::actors::message::conclude)
TROUPE_LOCAL_MESSAGE(troupe_graph, troupe::actors::message::tick)
CAF_END_TYPE_ID_BLOCK(troupe_graph)
