#include "mock_server.hpp"

#include <netinet/in.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>

namespace troupe::test {

using std::chrono::steady_clock;

reply http(int status, const std::string& body, const std::string& headers,
           const std::string& type) {
  return {"HTTP/1.1 " + std::to_string(status) + " Mock\r\nContent-Type: " + type +
          "\r\nContent-Length: " + std::to_string(body.size()) + "\r\n" + headers + "\r\n" + body};
}

namespace {

const std::string notice = R"(
>>> Last update of whois database: 2026-01-04T10:00:00Z <<<

NOTICE: The expiration date in this record is the date on which the registrar's
sponsorship is set to end. It says nothing of whether a name is available.

TERMS OF USE: You agree to use this data only for lawful purposes, and not to
send unsolicited advertising or to run high volume, automated queries. If your
limit is exceeded, access may be denied. All rights reserved.
)";

} // namespace

reply whois_free(const std::string& name) {
  return {"No match for \"" + name + "\".\r\n" + notice};
}

reply whois_taken(const std::string& name) {
  return {"   Domain Name: " + name + R"(
   Registry Domain ID: 1234567_DOMAIN_COM-MOCK
   Updated Date: 2025-08-14T07:01:34Z
   Creation Date: 1995-08-14T04:00:00Z
   Registry Expiry Date: 2031-08-13T04:00:00Z
   Registrar: Mock Registrar, Inc.
   Domain Status: clientTransferProhibited
   Name Server: NS1.EXAMPLE.NET
   Name Server: NS2.EXAMPLE.NET
   DNSSEC: unsigned
)" + notice};
}

reply rdap_taken(const std::string& name, const std::string& registrar_url) {
  const auto link = R"({"rel":"related","href":")" + registrar_url + "domain/" + name + "\"}";
  return http(200, R"({"objectClassName":"domain","ldhName":")" + name + R"(","links":[)" +
                       (registrar_url.empty() ? "" : link) + R"(],
    "events":[{"eventAction":"expiration","eventDate":"2031-08-13T04:00:00Z"}],
    "entities":[{"roles":["registrar"],
                 "vcardArray":["vcard",[["fn",{},"text","Mock Registrar, Inc."]]]}]})");
}

struct mock_server::loop {
  struct connection {
    std::string received;
    reply sending;
    std::size_t sent = 0;
    /// Tells this connection from later ones with the same descriptor.
    int number = 0;
  };

  void run(const std::stop_token& stop) {
    std::array<epoll_event, 256> events{};
    while (!stop.stop_requested()) {
      const std::chrono::nanoseconds idle = std::chrono::milliseconds{20};
      const auto wait = timers.empty() ? idle
                                       : std::clamp(timers.begin()->first - steady_clock::now(),
                                                    std::chrono::nanoseconds{0}, idle);
      const timespec timeout{0, wait.count()};
      const int count = epoll_pwait2(poller, events.data(), events.size(), &timeout, nullptr);
      for (int i = 0; i < count; ++i) {
        const int socket = events.at(i).data.fd;
        socket == listener ? accept_all() : read_from(socket);
      }
      const auto now = steady_clock::now();
      while (!timers.empty() && timers.begin()->first <= now) {
        const auto [socket, number] = timers.extract(timers.begin()).mapped();
        if (open.contains(socket) && open[socket].number == number) {
          write_to(socket);
        }
      }
    }
  }

  void watch(int socket) const {
    epoll_event event{.events = EPOLLIN, .data = {.fd = socket}};
    epoll_ctl(poller, EPOLL_CTL_ADD, socket, &event);
  }

  void accept_all() {
    for (int socket = 0;
         (socket = accept4(listener, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC)) >= 0;) {
      open[socket].number = ++accepted;
      watch(socket);
    }
  }

  void read_from(int socket) {
    std::array<char, 4096> buffer;
    const auto size = read(socket, buffer.data(), buffer.size());
    if (size <= 0) {
      return drop(socket);
    }
    auto& from = open[socket];
    const auto& text = from.received.append(buffer.data(), static_cast<std::size_t>(size));
    if (!text.ends_with(protocol == speaks::http ? "\r\n\r\n" : "\r\n")) {
      return;
    }
    auto name = text.substr(0, protocol == speaks::http ? text.find(" HTTP/") : text.size() - 2);
    name.erase(0, protocol == speaks::http ? name.rfind('/') + 1 : 0);
    const auto now = steady_clock::now();
    from = {{}, answer(name), 0, from.number};
    timers.emplace(now + from.sending.delay, std::pair{socket, from.number});
    const std::lock_guard lock{mutex};
    log.push_back({std::move(name), now});
    logged.notify_all();
  }

  void write_to(int socket) {
    auto& [received, sending, sent, number] = open[socket];
    const auto size =
        send(socket, sending.bytes.data() + sent, sending.bytes.size() - sent, MSG_NOSIGNAL);
    sent += static_cast<std::size_t>(std::max<ssize_t>(size, 0));
    if (sent < sending.bytes.size() || sending.then == reply::ending::repeat) {
      sent %= sending.bytes.size();
      timers.emplace(steady_clock::now() + std::max(sending.delay, std::chrono::milliseconds{1}),
                     std::pair{socket, number});
    } else if (sending.then == reply::ending::reset) {
      const linger at_once{.l_onoff = 1, .l_linger = 0};
      setsockopt(socket, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
      drop(socket);
    } else if (sending.then == reply::ending::close ||
               (sending.then == reply::ending::usual && protocol == speaks::whois)) {
      drop(socket);
    }
  }

  void drop(int socket) {
    // A child that is being started may hold a copy, which would keep it in the set.
    epoll_ctl(poller, EPOLL_CTL_DEL, socket, nullptr);
    open.erase(socket);
    close(socket);
  }

  speaks protocol{};
  handler answer;
  int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  int poller = epoll_create1(EPOLL_CLOEXEC);
  sockaddr_in bound{};
  std::map<int, connection> open;
  std::multimap<steady_clock::time_point, std::pair<int, int>> timers;
  std::atomic<int> accepted = 0;
  std::mutex mutex;
  std::condition_variable logged;
  std::vector<request> log;
  std::jthread thread;
};

mock_server::mock_server(speaks protocol, handler answer) : loop_{std::make_unique<loop>()} {
  loop_->protocol = protocol;
  loop_->answer = std::move(answer);
  loop_->bound.sin_family = AF_INET;
  loop_->bound.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  auto* address = reinterpret_cast<sockaddr*>(&loop_->bound);
  socklen_t size = sizeof loop_->bound;
  if (bind(loop_->listener, address, size) != 0 ||
      getsockname(loop_->listener, address, &size) != 0 ||
      (loop_->answer && listen(loop_->listener, SOMAXCONN) != 0)) {
    throw std::system_error{errno, std::generic_category(), "cannot start a mock server"};
  }
  if (loop_->answer) {
    loop_->watch(loop_->listener);
    loop_->thread = std::jthread{[this](const std::stop_token& stop) { loop_->run(stop); }};
  }
}

mock_server::~mock_server() {
  loop_->thread = {};
  for (const auto& [socket, each] : loop_->open) {
    close(socket);
  }
  close(loop_->listener);
  close(loop_->poller);
}

std::string mock_server::address() const {
  return "127.0.0.1:" + std::to_string(ntohs(loop_->bound.sin_port));
}

std::vector<mock_server::request> mock_server::requests() const {
  const std::lock_guard lock{loop_->mutex};
  return loop_->log;
}

std::vector<std::string> mock_server::names() const {
  std::vector<std::string> all;
  for (auto& each : requests()) {
    all.push_back(std::move(each.name));
  }
  std::ranges::sort(all);
  return all;
}

int mock_server::connections() const {
  return loop_->accepted;
}

void mock_server::await(std::size_t count) const {
  std::unique_lock lock{loop_->mutex};
  loop_->logged.wait(lock, [&] { return loop_->log.size() >= count; });
}

} // namespace troupe::test
