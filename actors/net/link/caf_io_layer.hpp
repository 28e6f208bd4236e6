#pragma once

// All that the network needs of CAF's I/O and that differs between 0.17 and 1.x.

#include "caf_layer.hpp"

#include <caf/io/basp_broker.hpp>
#include <caf/io/middleman.hpp>
#include <caf/io/network/default_multiplexer.hpp>
#include <caf/io/network/stream_impl.hpp>
#include <caf/io/scribe.hpp>
#include <caf/send.hpp>

namespace troupe::actors::layer {

#if CAF_MAJOR_VERSION >= 1

using io_context = caf::scheduler;
using io_buffer = caf::byte_buffer;
using host_id = caf::hashed_node_id::host_id_type;
inline constexpr std::string_view middleman_keys = "caf.middleman.";

inline void register_io_types() {
  caf::io::middleman::init_global_meta_objects();
}

template <class... Parts>
void send_from(const caf::actor& sender, const caf::actor& receiver, Parts&&... parts) {
  receiver->enqueue(caf::make_mailbox_element(caf::actor_cast<caf::strong_actor_ptr>(sender),
                                              caf::make_message_id(),
                                              std::forward<Parts>(parts)...),
                    nullptr);
}

#else

using io_context = caf::execution_unit;
using io_buffer = std::vector<char>;
using host_id = caf::node_id::default_data::host_id_type;
inline constexpr std::string_view middleman_keys = "middleman.";

inline void register_io_types() {}

template <class... Parts>
void send_from(const caf::actor& sender, const caf::actor& receiver, Parts&&... parts) {
  caf::send_as(sender, receiver, std::forward<Parts>(parts)...);
}

#endif

} // namespace troupe::actors::layer
