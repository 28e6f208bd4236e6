#include "whois/net/whois_client.hpp"

#include "whois/descriptor.hpp"
#include "whois/registries.hpp"

#include <poll.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace troupe::app::whois {

namespace {

std::string error_text(int error) {
  return std::generic_category().message(error);
}

bool becomes_ready(int socket, short event, const deadline& limit) {
  pollfd request{.fd = socket, .events = event, .revents = 0};
  while (const int left = limit.milliseconds_left()) {
    if (poll(&request, 1, left) > 0) {
      return !limit.stop.stop_requested();
    }
  }
  return false;
}

/// Returns 0 once `line` is sent, or else why there is no connection.
int connect_and_send(int socket, const socket_address& to, std::string_view line,
                     const deadline& limit) {
  if (connect(socket, &to.get(), to.size) != 0 && errno != EINPROGRESS) {
    return errno;
  }
  // A new connection has room for the whole line, and a failed one gives its error here.
  while (send(socket, line.data(), line.size(), MSG_NOSIGNAL) < 0) {
    if (errno != EAGAIN) {
      return errno;
    }
    if (!becomes_ready(socket, POLLOUT, limit)) {
      return ETIMEDOUT;
    }
  }
  return 0;
}

lost_reply cut_off(int error) {
  return no_reply(outcome::strange, "the reply was cut off: " + error_text(error));
}

received<std::string> read_to_end(int socket, const deadline& limit) {
  std::string reply;
  std::array<char, 16384> buffer;
  while (becomes_ready(socket, POLLIN, limit)) {
    ssize_t size = 0;
    while ((size = recv(socket, buffer.data(), buffer.size(), 0)) > 0) {
      if (reply.append(buffer.data(), static_cast<std::size_t>(size)).size() > longest_reply) {
        return too_long();
      }
    }
    if (size < 0 && errno != EAGAIN) {
      return cut_off(errno);
    }
    // After a stop, the end is our own doing.
    if (size == 0 && !limit.stop.stop_requested()) {
      return reply;
    }
  }
  return too_late();
}

/// Tries each address in turn, with its share of the time, and moves the one that works first.
received<std::string> exchange(std::vector<socket_address>& addresses, std::string_view line,
                               const deadline& limit) {
  int error = 0;
  for (auto next = addresses.begin(); next != addresses.end(); ++next) {
    const descriptor socket{
        ::socket(next->bytes.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
    if (socket.get() < 0) {
      error = errno;
      continue;
    }
    const std::stop_callback wake{limit.stop, [&] { shutdown(socket.get(), SHUT_RDWR); }};
    const std::chrono::milliseconds share{limit.milliseconds_left() / (addresses.end() - next)};
    error = connect_and_send(socket.get(), *next, line, deadline::in(share, limit.stop));
    if (error == ECONNRESET || error == EPIPE) {
      return cut_off(error);
    }
    if (error == 0) {
      std::iter_swap(addresses.begin(), next);
      return read_to_end(socket.get(), limit);
    }
  }
  // They are looked up again for the next try.
  addresses.clear();
  return no_reply(outcome::unreachable, error_text(error));
}

} // namespace

received<std::string> whois_client::ask(const server& to, std::string_view name,
                                        const deadline& limit) {
  auto known = servers_.find(to.address);
  if (known == servers_.end()) {
    auto where = endpoint_of(protocol::whois, to.address).value();
    known = servers_.emplace(to.address, known_server{std::move(where)}).first;
  }
  auto& [where, addresses] = known->second;
  if (addresses.empty()) {
    auto found = resolve(where, limit);
    if (!found) {
      return lost_reply{std::move(found.error())};
    }
    addresses = std::move(*found);
  }
  if (to.chooser == chosen_by::reply &&
      !std::ranges::all_of(addresses, is_public, &socket_address::get)) {
    return lost_reply{not_public(where)};
  }
  return exchange(addresses, whois_question(where.host, name) + "\r\n", limit);
}

} // namespace troupe::app::whois
