#include "net/link/lifeline.hpp"

#include <poll.h>

#include <array>

namespace troupe::actors::net {

using kind = lifeline_record::kind;

void lifeline_writer::running(item_mark item) {
  std::scoped_lock lock{mutex_};
  put({kind::running, item}, true);
}

void lifeline_writer::cleared() {
  std::scoped_lock lock{mutex_};
  put({kind::cleared, {}}, true);
}

void lifeline_writer::offer(const lifeline_record& record) {
  std::unique_lock lock{mutex_, milliseconds{20}};
  if (lock && await(socket().get(), POLLOUT, clock::now())) {
    put(record, false);
  }
}

void lifeline_writer::put(const lifeline_record& record, bool hold) {
  std::span bytes{reinterpret_cast<const char*>(&record), sizeof record};
  while (!socket_->closed() && socket_->write(bytes, hold) == 0 && !socket_->closed()) {
    await(socket().get(), POLLOUT, clock::time_point::max());
  }
}

loss watch_lifeline(tls_socket& lifeline, const descriptor& work, milliseconds silence,
                    const doorbell& cancel) {
  lifeline.read_ahead();
  std::array<pollfd, 3> watched{
      {{cancel.fd(), POLLIN, 0}, {work.get(), POLLRDHUP, 0}, {lifeline.socket().get(), POLLIN, 0}}};
  std::optional<item_mark> running;
  auto deadline = clock::now() + silence;
  while (watched[0].revents == 0) {
    // Each record is a TLS record of its own, and so arrives whole.
    lifeline_record record;
    while (lifeline.read({reinterpret_cast<char*>(&record), sizeof record}) != 0) {
      if (record.what == kind::goodbye) {
        return {};
      }
      if (record.what != kind::beat) {
        running = record.what == kind::running ? std::optional{record.item} : std::nullopt;
      }
      if (watched[1].fd >= 0) {
        deadline = clock::now() + silence;
      }
    }
    if (lifeline.closed()) {
      return {loss::cause::died, running};
    }
    if (poll(watched.data(), watched.size(), poll_timeout(deadline)) == 0) {
      return {loss::cause::silent, running};
    }
    if (watched[1].revents != 0) {
      watched[1] = {-1, 0, 0}; // The lifeline has until the deadline to say why.
    }
  }
  return {};
}

} // namespace troupe::actors::net
