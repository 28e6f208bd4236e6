#pragma once

// What the network tells the actors of a job. Neither message leaves its process.

#include "graph.hpp"
#include "net/link/lifeline.hpp"
#include "net/link/packet.hpp"

namespace troupe::actors::message {

/// Connection to envoy or porter.
struct heard {
  net::packet said;
  clock::time_point at = clock::now();
};
/// Session to envoy: nothing more will be heard.
struct lost {
  net::loss how;
};

} // namespace troupe::actors::message

CAF_BEGIN_TYPE_ID_BLOCK(troupe_net, troupe::actors::layer::first_type_id + 50)
TROUPE_LOCAL_MESSAGE(troupe_net, troupe::actors::message::heard)
TROUPE_LOCAL_MESSAGE(troupe_net, troupe::actors::message::lost)
CAF_END_TYPE_ID_BLOCK(troupe_net)
