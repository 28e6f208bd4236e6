#pragma once

#include "net/link/socket.hpp"

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <stdexcept>

struct ssl_st;
struct ssl_ctx_st;

namespace troupe::actors::net {

/// A peer answered, and trying again will not help until somebody changes its key or its build.
struct refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A loaded cluster key: TLS 1.3, and both sides must hold it.
class tls_context {
public:
  explicit tls_context(std::filesystem::path key_file);

  const std::filesystem::path& key_file() const { return key_file_; }
  ssl_ctx_st* native() const { return context_.get(); }

private:
  std::filesystem::path key_file_;
  std::shared_ptr<ssl_ctx_st> context_;
};

/// TLS over a non-blocking socket, for one thread at a time. The first reads and writes shake
/// hands. Writing to a closed socket raises no SIGPIPE.
class tls_socket {
public:
  enum class side { client, server };

  tls_socket(const tls_context& context, descriptor socket, side role);
  tls_socket(const tls_socket&) = delete;
  tls_socket& operator=(const tls_socket&) = delete;
  ~tls_socket();

  /// Both return the bytes moved. After 0, either `closed()` or one waits for `wanted()`.
  std::size_t read(std::span<char> into);

  /// With `hold`, the kernel may keep the bytes for up to 0.2 s, to send them with later ones.
  /// It sends them even if this process dies.
  std::size_t write(std::span<const char> bytes, bool hold = false);

  /// The `poll` events that the last read or write waits for.
  short wanted() const { return wanted_; }

  bool closed() const { return closed_; }

  /// Whether it closed because the peer holds another key.
  bool wrong_key() const { return wrong_key_; }

  /// From now on reads as much as the socket has, so that `buffered` must be asked before a poll.
  void read_ahead();
  bool buffered() const;

  const descriptor& socket() const { return socket_; }

private:
  std::size_t note_failure();

  descriptor socket_;
  ssl_st* ssl_;
  int send_flags_ = 0;
  short wanted_ = 0;
  bool closed_ = false;
  bool wrong_key_ = false;
};

} // namespace troupe::actors::net
