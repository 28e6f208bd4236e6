#include "slow_link.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <deque>
#include <system_error>
#include <utility>
#include <vector>

namespace bench {
namespace {

using clock = std::chrono::steady_clock;

/// A socket that `attach` binds or connects to a port of loopback.
int open_socket(int port, int (*attach)(int, const sockaddr*, socklen_t)) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  address.sin_port = htons(static_cast<std::uint16_t>(port));
  const int made = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const int yes = 1;
  setsockopt(made, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
  if (attach(made, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    throw std::system_error{errno, std::generic_category(), "slow link"};
  }
  return made;
}

struct held_bytes {
  clock::time_point due;
  int to;
  std::string bytes;
};

/// Sockets come in pairs after the listener: 1 talks to 2, 3 to 4, and so on.
void relay(const std::stop_token& stop, int listener, int port, std::chrono::microseconds delay) {
  std::vector<pollfd> watched{{listener, POLLIN, 0}};
  std::deque<held_bytes> held;
  std::array<char, 65536> buffer{};
  while (!stop.stop_requested()) {
    const clock::duration wait = held.empty() ? delay : held.front().due - clock::now();
    const timespec limit{0, std::max<long>(std::chrono::nanoseconds{wait}.count(), 0)};
    ppoll(watched.data(), watched.size(), &limit, nullptr);
    for (std::size_t at = 1; at < watched.size(); ++at) {
      if (watched[at].revents == 0) {
        continue;
      }
      const ssize_t size = read(watched[at].fd, buffer.data(), buffer.size());
      if (size > 0) {
        held.push_back({clock::now() + delay, watched[at % 2 == 1 ? at + 1 : at - 1].fd,
                        std::string(buffer.data(), static_cast<std::size_t>(size))});
      } else {
        close(std::exchange(watched[at].fd, -1));
      }
    }
    if (watched[0].revents != 0) {
      watched.push_back({accept4(listener, nullptr, nullptr, SOCK_CLOEXEC), POLLIN, 0});
      watched.push_back({open_socket(port, connect), POLLIN, 0});
    }
    for (; !held.empty() && held.front().due <= clock::now(); held.pop_front()) {
      send(held.front().to, held.front().bytes.data(), held.front().bytes.size(), MSG_NOSIGNAL);
    }
  }
  for (const pollfd& each : watched) {
    close(each.fd);
  }
}

} // namespace

slow_link::slow_link(const std::string& target, std::chrono::microseconds delay) {
  const int listener = open_socket(0, bind);
  listen(listener, SOMAXCONN);
  sockaddr_in bound{};
  socklen_t size = sizeof bound;
  getsockname(listener, reinterpret_cast<sockaddr*>(&bound), &size);
  address_ = "127.0.0.1:" + std::to_string(ntohs(bound.sin_port));
  relay_ = std::jthread{relay, listener, std::stoi(target.substr(target.find(':') + 1)), delay};
}

} // namespace bench
