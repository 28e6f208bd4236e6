#pragma once

#include <troupe/actors/job.hpp>

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace troupe::actors::net {

using std::chrono::milliseconds;

/// Owns a file descriptor.
class descriptor {
public:
  descriptor() = default;
  explicit descriptor(int fd) : fd_{fd} {}
  descriptor(descriptor&& other) noexcept : fd_{other.release()} {}
  descriptor& operator=(descriptor other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~descriptor();

  explicit operator bool() const { return fd_ >= 0; }
  int get() const { return fd_; }
  int release() { return std::exchange(fd_, -1); }

  /// Another descriptor for the same open file.
  descriptor duplicate() const;

private:
  int fd_ = -1;
};

/// Lets any thread, or a signal handler, wake a thread that polls `fd()`.
class doorbell {
public:
  doorbell();
  void ring() const;

  /// Whether it has rung, or does so within `patience`.
  bool rung(milliseconds patience = {}) const;

  int fd() const { return fd_.get(); }

private:
  descriptor fd_;
};

/// A host and a TCP port.
struct endpoint {
  static constexpr std::uint16_t default_port = 7700;

  std::string host;
  std::uint16_t port = default_port;

  /// Reads `HOST:PORT`, `[IPV6]:PORT` or `HOST`. Throws `std::invalid_argument`.
  static endpoint parse(std::string_view text);

  /// Where `socket` is bound, and whom it is connected to.
  static endpoint local(const descriptor& socket);
  static endpoint peer(const descriptor& socket);

  /// Whether the host is `localhost` or a loopback address, judged without a look-up.
  bool is_loopback() const;

  std::string text() const;
  bool operator==(const endpoint&) const = default;
};

/// The milliseconds left until `deadline`, as `poll` takes them.
int poll_timeout(clock::time_point deadline);

/// Waits until `fd` has one of `events`. False at the deadline, or once `cancel` has rung.
bool await(int fd, short events, clock::time_point deadline, const doorbell* cancel = nullptr);

/// Throws `std::system_error` for `errno`.
[[noreturn]] void throw_errno(const std::string& what);

// All sockets are non-blocking and closed on exec.

descriptor listen_on(const endpoint& where);
descriptor connect_to(const endpoint& where, clock::time_point deadline, const doorbell& cancel);

/// Sends small writes at once, and has the kernel fail the socket once the peer's machine has
/// acknowledged nothing for `silence`, whether or not there is anything to send.
void keep_alive(const descriptor& socket, milliseconds silence);

} // namespace troupe::actors::net
