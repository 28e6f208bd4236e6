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
  /// How many batches it wants to hold at once. More than one hides a network's round trip.
  count_t depth = 1;
};
/// Worker on a node to supervisor: these items have to be dealt again.
struct returned {
  span items;
};
/// Worker on a node to supervisor: it takes no more batches.
struct resigned {
  count_t worker;
};
/// Node to its worker: seal the fold state and start another.
struct seal {};
/// Worker to collector: items are finished.
struct finished {
  tally done;
};
/// Worker on a node to collector: that many finished items were lost, and will finish again.
struct undone {
  count_t items;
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
/// The supervisor's timer while items wait for a node.
struct review {};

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
TROUPE_LOCAL_MESSAGE(troupe_graph, troupe::actors::message::returned)
TROUPE_LOCAL_MESSAGE(troupe_graph, troupe::actors::message::resigned)
TROUPE_LOCAL_MESSAGE(troupe_graph, troupe::actors::message::seal)
TROUPE_LOCAL_MESSAGE(troupe_graph, troupe::actors::message::review)
TROUPE_LOCAL_MESSAGE(troupe_graph, troupe::actors::message::undone)
CAF_END_TYPE_ID_BLOCK(troupe_graph)
