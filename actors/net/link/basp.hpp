#pragma once

#include "net/link/packet.hpp"
#include "net/link/tls.hpp"

#include <functional>
#include <memory>

namespace troupe::actors::net {

/// The work connection: two actors that exchange packets through BASP, CAF's own protocol, over a
/// TLS socket of ours. Packets arrive in order until the socket closes.
class basp_connection {
public:
  /// Runs on the network's one thread, so it must not block.
  using receiver = std::function<void(packet)>;

  basp_connection(std::unique_ptr<tls_socket> socket, tls_socket::side role, receiver deliver);
  basp_connection(const basp_connection&) = delete;
  basp_connection& operator=(const basp_connection&) = delete;
  ~basp_connection() { close(); }

  /// Waits until a client may send. A server may once it has received.
  bool await_peer(clock::time_point deadline) const;

  /// Never blocks. Any thread may call it.
  void send(packet message) const;

  /// Drops the connection, and with it whatever is unsent.
  void close() const;

  /// Waits, for a second at most, until closed connections are freed. Not on the network's thread.
  static void await_closed();

  /// Polls as `POLLRDHUP` once either side has closed.
  const descriptor& socket() const { return socket_; }

  struct ends;

private:
  descriptor socket_;
  std::shared_ptr<ends> ends_;
};

} // namespace troupe::actors::net
