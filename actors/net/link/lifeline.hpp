#pragma once

#include "net/link/tls.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>

// The lifeline is a second connection, on which only the node writes. Its heartbeats never wait
// behind a large result. And since the node has nothing unread on it, the kernel still delivers
// the node's last words after the process has died.

namespace troupe::actors::net {

/// An item, by its lane and its index in the input.
struct item_mark {
  std::int64_t lane = 0;
  std::int64_t index = 0;
};

/// How a driver came to be without a node.
struct loss {
  enum class cause {
    left,   ///< The node or the driver ended the session.
    silent, ///< Frozen or cut off.
    died,   ///< The process ended without a goodbye.
  };
  cause how = cause::left;
  /// The item that was running, if it was being watched and ran alone.
  std::optional<item_mark> running;
};

struct lifeline_record {
  enum class kind : std::uint64_t { beat, running, cleared, goodbye };
  kind what = kind::beat;
  item_mark item;
};

/// The node's end, for any thread.
class lifeline_writer {
public:
  explicit lifeline_writer(std::unique_ptr<tls_socket> socket) : socket_{std::move(socket)} {}

  /// These two never wait: a driver that has left this much unread will hear from us anyway.
  void beat() { offer({}); }
  void goodbye() { offer({lifeline_record::kind::goodbye, {}}); }

  /// Says that `item`, and no other, is about to run. The kernel has it when this returns.
  void running(item_mark item);
  void cleared();

  const descriptor& socket() const { return socket_->socket(); }

private:
  void offer(const lifeline_record& record);
  void put(const lifeline_record& record, bool hold);

  std::timed_mutex mutex_;
  std::unique_ptr<tls_socket> socket_;
};

/// When the kernel gives up on a connection: well after the driver's own `silence`.
inline milliseconds longest_silence(milliseconds silence) {
  return std::max<milliseconds>(6 * silence, std::chrono::seconds{10});
}

/// Listens to a node until it is lost or `cancel` rings. `work` is the other connection.
loss watch_lifeline(tls_socket& lifeline, const descriptor& work, milliseconds silence,
                    const doorbell& cancel);

} // namespace troupe::actors::net
