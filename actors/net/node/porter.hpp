#pragma once

#include "net/messages.hpp"
#include "net/node/guest_job.hpp"

namespace troupe::actors::net {

/// Starts a worker for the lane that `opening` asks for. Returns the actor that takes the lane's
/// other packets, up to its `close`.
caf::actor spawn_porter(packet opening, guest_job::surroundings around);

} // namespace troupe::actors::net
