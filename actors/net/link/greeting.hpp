#pragma once

#include "net/link/tls.hpp"

#include <array>
#include <cstdint>
#include <memory>
#include <string>

namespace troupe::actors::net {

/// What each side says first on a new connection, the node before the driver. It is 256 bytes of
/// text that begins `troupe BUILD`, in every release, so that different builds can name each other.
struct greeting {
  std::string build;
  /// From a node, names its process. From a driver, pairs its two connections.
  std::uint64_t token = 0;
  /// From a node: how many items it runs at once.
  int workers = 0;
  /// From a driver: on the lifeline, the silence that it takes for death. 0 on the work connection.
  std::int64_t silence_ms = 0;
};

/// A number that no other process will draw.
std::uint64_t random_token();

/// A new connection that is shaking hands and exchanging greetings. It never blocks.
class handshake {
public:
  handshake(const tls_context& context, descriptor socket, tls_socket::side role,
            const greeting& ours);

  /// Goes as far as it can, and returns whether it is done; if not, poll for `socket().wanted()`.
  /// Throws `refusal` for another key or build, and `std::runtime_error` for anything else.
  bool advance();

  const greeting& theirs() const { return theirs_; }
  const tls_socket& socket() const { return *socket_; }
  std::unique_ptr<tls_socket> take_socket() { return std::move(socket_); }

private:
  using text = std::array<char, 256>;

  bool send();
  bool receive();
  void read_theirs();

  std::unique_ptr<tls_socket> socket_;
  tls_socket::side role_;
  std::string key_file_;
  std::string build_;
  text out_{};
  text in_{};
  std::size_t sent_ = 0;
  std::size_t received_ = 0;
  greeting theirs_;
};

} // namespace troupe::actors::net
