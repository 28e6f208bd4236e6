// A node's main loop: it admits drivers, sends heartbeats, and never blocks on any one peer.

#include "net/link/child.hpp"
#include "net/link/greeting.hpp"
#include "net/link/key_file.hpp"
#include "net/node/gate.hpp"
#include "net/node/host.hpp"

#include <troupe/actors/nodes.hpp>

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <iostream>
#include <list>
#include <thread>
#ifdef __GLIBC__
#include <troupe/actors/trim.hpp>

#endif

namespace troupe::actors::net {
namespace {

using namespace std::chrono_literals;

constexpr duration handshake_time = 10s;
/// Past this many unfinished handshakes, the oldest is dropped.
constexpr std::size_t most_callers = 200;
constexpr int beats_per_silence = 5;
/// How long running items get to finish when the node is told to exit.
constexpr duration last_items_time = 3s;

const doorbell* exit_bell = nullptr;
volatile std::sig_atomic_t exit_status = 0;

void on_signal(int number) {
  exit_status = number == SIGINT ? 128 + SIGINT : 0;
  exit_bell->ring();
}

class listener {
public:
  listener(const node_settings& how, const std::filesystem::path& key_file)
      : key_{key_file}, make_{how.make_runner},
        ours_{how.build, random_token(), static_cast<int>(how.workers), 0} {}

  void serve(const descriptor& socket, const doorbell& leave) {
    while (true) {
      watched_ = {{leave.fd(), POLLIN, 0}, {socket.get(), POLLIN, 0}};
      wait();
      if (watched_[0].revents != 0) {
        return;
      }
      const pollfd* events = watched_.data() + 2;
      std::erase_if(drivers_, [&](driver& each) { return !attend(each, events); });
      advance_callers(events);
      if (watched_[1].revents != 0) {
        accept_from(socket);
      }
      for (auto line = callers_.begin(); line != callers_.end();) {
        line = admit(line) ? callers_.erase(line) : std::next(line);
      }
      free_memory();
    }
  }

private:
  /// A connection that is not yet part of a session.
  struct caller {
    handshake shake;
    endpoint from;
    clock::time_point deadline;
    bool greeted = false;
  };

  struct driver {
    std::unique_ptr<host> session;
    duration beat_interval;
    clock::time_point next_beat;
  };

  void wait() {
    clock::time_point until = trim_at_;
    for (const driver& each : drivers_) {
      watched_.push_back({each.session->work_socket().get(), POLLRDHUP, 0});
      watched_.push_back({each.session->lifeline().socket().get(), POLLRDHUP, 0});
      until = std::min(until, each.next_beat);
    }
    for (const caller& each : callers_) {
      const tls_socket& socket = each.shake.socket();
      watched_.push_back(
          {socket.socket().get(), each.greeted ? short{POLLRDHUP} : socket.wanted(), 0});
      until = std::min(until, each.deadline);
    }
    poll(watched_.data(), watched_.size(), poll_timeout(until));
  }

  /// Returns whether the driver is still there.
  bool attend(driver& each, const pollfd*& events) {
    const bool gone = events[0].revents != 0 || events[1].revents != 0;
    events += 2;
    if (gone) {
      trim_at_ = clock::now() + 500ms;
    } else if (clock::now() >= each.next_beat) {
      each.session->lifeline().beat();
      each.next_beat = clock::now() + each.beat_interval;
    }
    return !gone;
  }

  void advance_callers(const pollfd* events) {
    std::erase_if(callers_, [&](caller& each) {
      const bool stirred = (events++)->revents != 0;
      return stirred ? each.greeted || !advance(each) : clock::now() >= each.deadline;
    });
  }

  /// Returns whether the caller may stay.
  static bool advance(caller& each) {
    try {
      each.greeted = each.shake.advance();
      return true;
    } catch (const refusal& error) {
      std::fprintf(stderr, "troupe: refused %s: %s\n", each.from.text().c_str(), error.what());
    } catch (const std::exception&) { // A health check or a scan: not worth a line.
    }
    return false;
  }

  /// Starts a session if `line` is a lifeline whose work connection is here too.
  bool admit(std::list<caller>::iterator line) {
    const greeting& said = line->shake.theirs();
    if (!line->greeted || said.silence_ms <= 0) {
      return false;
    }
    const auto work = std::ranges::find_if(callers_, [&](const caller& each) {
      const greeting& other = each.shake.theirs();
      return each.greeted && other.token == said.token && other.silence_ms == 0;
    });
    if (work == callers_.end()) {
      return false;
    }
    const milliseconds silence{said.silence_ms};
    keep_alive(line->shake.socket().socket(), longest_silence(silence));
    keep_alive(work->shake.socket().socket(), longest_silence(silence));
    try {
      drivers_.push_back(
          {std::make_unique<host>(work->shake.take_socket(), line->shake.take_socket(), make_),
           duration{silence} / beats_per_silence, clock::now()});
    } catch (const std::exception& error) {
      std::fprintf(stderr, "troupe: cannot serve %s: %s\n", line->from.text().c_str(),
                   error.what());
    }
    callers_.erase(work);
    return true;
  }

  void accept_from(const descriptor& socket) {
    descriptor accepted{accept4(socket.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC)};
    const bool starved = !accepted && errno != EAGAIN && errno != ECONNABORTED;
    if (starved && callers_.empty()) {
      std::this_thread::sleep_for(20ms); // Out of descriptors or memory: the socket stays ready.
    } else if (starved || callers_.size() >= most_callers) {
      callers_.pop_front();
    }
    if (!accepted) {
      return;
    }
    keep_alive(accepted, longest_silence({}));
    endpoint from = endpoint::peer(accepted);
    caller added{{key_, std::move(accepted), tls_socket::side::server, ours_},
                 std::move(from),
                 clock::now() + handshake_time};
    if (advance(added)) {
      callers_.push_back(std::move(added));
    }
  }

  /// Hands the heap that a departed driver's jobs used back to the system.
  void free_memory() {
    if (clock::now() >= trim_at_) {
      trim_at_ = clock::time_point::max();
      trim_memory();
    }
  }

  const tls_context key_;
  const runner_maker make_;
  const greeting ours_;
  std::list<caller> callers_;
  std::list<driver> drivers_;
  std::vector<pollfd> watched_;
  clock::time_point trim_at_ = clock::time_point::max();
};

} // namespace
} // namespace troupe::actors::net

namespace troupe::actors {

void serve(const node_settings& how) {
  using namespace net;
  const descriptor socket =
      how.parent != 0 ? become_child_of(how.parent) : listen_on(endpoint::parse(how.listen));
  const endpoint where = endpoint::local(socket);
  const doorbell leave;
  {
    listener node{how, find_key_file(how.key, where.is_loopback())};
    exit_bell = &leave;
    std::signal(SIGTERM, on_signal);
    std::signal(SIGINT, on_signal);
    std::signal(SIGPIPE, SIG_IGN); // A closed log must not end the node.
    if (how.parent == 0) {
      std::cout << "listening on " << where.text() << std::endl;
    }
    node.serve(socket, leave);
  }
  shutdown(socket.get(), SHUT_RDWR);
  gate::shared().await_empty(clock::now() + last_items_time);
  // Items may still be running, so static objects must stay.
  std::cout.flush();
  std::fflush(stdout);
  _exit(exit_status);
}

} // namespace troupe::actors
