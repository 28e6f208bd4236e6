#include "net/link/socket.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <memory>
#include <stdexcept>
#include <system_error>

namespace troupe::actors::net {
namespace {

using address_list = std::unique_ptr<addrinfo, void (*)(addrinfo*)>;

address_list resolve(const endpoint& where) {
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  hints.ai_flags = AI_NUMERICSERV;
  addrinfo* found = nullptr;
  if (int code =
          getaddrinfo(where.host.c_str(), std::to_string(where.port).c_str(), &hints, &found)) {
    throw std::runtime_error{"cannot find the host " + where.host + ": " + gai_strerror(code)};
  }
  return {found, freeaddrinfo};
}

descriptor socket_for(const addrinfo& address) {
  return descriptor{socket(address.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
}

void set_option(const descriptor& socket, int level, int name, int value) {
  setsockopt(socket.get(), level, name, &value, sizeof value);
}

endpoint name_of(const descriptor& socket, int (*ask)(int, sockaddr*, socklen_t*)) {
  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  if (ask(socket.get(), address, &size) != 0 ||
      getnameinfo(address, size, host.data(), host.size(), port.data(), port.size(),
                  NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
    return {"unknown", 0};
  }
  return {host.data(), static_cast<std::uint16_t>(std::stoi(port.data()))};
}

} // namespace

descriptor::~descriptor() {
  if (fd_ >= 0) {
    close(fd_);
  }
}

descriptor descriptor::duplicate() const {
  descriptor copy{fcntl(fd_, F_DUPFD_CLOEXEC, 0)};
  if (!copy) {
    throw_errno("cannot duplicate a socket");
  }
  return copy;
}

doorbell::doorbell() : fd_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)} {
  if (!fd_) {
    throw_errno("cannot make an eventfd");
  }
}

void doorbell::ring() const {
  eventfd_write(fd_.get(), 1);
}

bool doorbell::rung(milliseconds patience) const {
  return await(fd_.get(), POLLIN, clock::now() + patience);
}

endpoint endpoint::parse(std::string_view text) {
  auto refuse = [&] {
    return std::invalid_argument{'"' + std::string{text} +
                                 "\" is not an address: write HOST:PORT, or [HOST]:PORT for IPv6"};
  };
  auto first = text.find_first_not_of(' ');
  if (first == std::string_view::npos) {
    throw refuse();
  }
  auto host = text.substr(first, text.find_last_not_of(' ') + 1 - first);
  endpoint result;
  if (auto colon = host.rfind(':'); colon != std::string_view::npos && !host.ends_with(']')) {
    const char* end = host.data() + host.size();
    auto [stop, error] = std::from_chars(host.data() + colon + 1, end, result.port);
    if (error != std::errc{} || stop != end) {
      throw refuse();
    }
    host = host.substr(0, colon);
  }
  if (host.starts_with('[') && host.ends_with(']')) {
    host = host.substr(1, host.size() - 2);
  } else if (host.contains(':')) {
    throw refuse();
  }
  if (host.empty()) {
    throw refuse();
  }
  result.host = host;
  return result;
}

endpoint endpoint::local(const descriptor& socket) {
  return name_of(socket, getsockname);
}

endpoint endpoint::peer(const descriptor& socket) {
  return name_of(socket, getpeername);
}

bool endpoint::is_loopback() const {
  in_addr v4{};
  in6_addr v6{};
  return host == "localhost" ||
         (inet_pton(AF_INET, host.c_str(), &v4) == 1 && ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET) ||
         (inet_pton(AF_INET6, host.c_str(), &v6) == 1 && IN6_IS_ADDR_LOOPBACK(&v6));
}

std::string endpoint::text() const {
  return (host.contains(':') ? '[' + host + ']' : host) + ':' + std::to_string(port);
}

int poll_timeout(clock::time_point deadline) {
  auto left = std::chrono::ceil<milliseconds>(deadline - clock::now()).count();
  return static_cast<int>(std::clamp<decltype(left)>(left, 0, std::numeric_limits<int>::max()));
}

bool await(int fd, short events, clock::time_point deadline, const doorbell* cancel) {
  std::array<pollfd, 2> watched{{{fd, events, 0}, {cancel ? cancel->fd() : -1, POLLIN, 0}}};
  while (poll(watched.data(), watched.size(), poll_timeout(deadline)) < 0 && errno == EINTR) {
  }
  return watched[0].revents != 0 && watched[1].revents == 0;
}

void throw_errno(const std::string& what) {
  throw std::system_error{errno, std::generic_category(), what};
}

descriptor listen_on(const endpoint& where) {
  auto addresses = resolve(where);
  int error = 0;
  for (const auto* address = addresses.get(); address; address = address->ai_next) {
    auto socket = socket_for(*address);
    set_option(socket, SOL_SOCKET, SO_REUSEADDR, 1);
    if (socket && bind(socket.get(), address->ai_addr, address->ai_addrlen) == 0 &&
        listen(socket.get(), SOMAXCONN) == 0) {
      return socket;
    }
    error = errno;
    if (error == EADDRINUSE) {
      break; // Drivers would reach whoever has the first address.
    }
  }
  throw std::system_error{error, std::generic_category(), "cannot listen on " + where.text()};
}

descriptor connect_to(const endpoint& where, clock::time_point deadline, const doorbell& cancel) {
  auto addresses = resolve(where);
  int error = 0;
  for (const auto* address = addresses.get(); address; address = address->ai_next) {
    // An address that swallows packets must leave time for the next.
    auto limit = address->ai_next ? deadline - (deadline - clock::now()) / 2 : deadline;
    auto socket = socket_for(*address);
    socklen_t size = sizeof error;
    if (!socket || (connect(socket.get(), address->ai_addr, address->ai_addrlen) != 0 &&
                    errno != EINPROGRESS)) {
      error = errno;
    } else if (!await(socket.get(), POLLOUT, limit, &cancel)) {
      error = ETIMEDOUT;
    } else if (getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &error, &size) == 0 && error == 0) {
      return socket;
    }
  }
  throw std::system_error{error, std::generic_category(), "cannot connect"};
}

void keep_alive(const descriptor& socket, milliseconds silence) {
  auto limit = static_cast<int>(std::min(silence, milliseconds{std::chrono::hours{24}}).count());
  int probe_seconds = std::clamp(limit / 4000, 1, 60);
  set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
  set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, probe_seconds);
  set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, probe_seconds);
  set_option(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, limit);
}

} // namespace troupe::actors::net
