// A web server that sends each request into a running flow, and answers with its result.
// It calls itself twice, to show that a slow request holds up no other.

#include <troupe/troupe.hpp>

#include <httplib.h>

#include <future>
#include <iostream>
#include <latch>

struct request {
  std::string text;
  std::promise<std::string> answer;
};

int main() {
  std::latch slow_began{1};
  std::latch slow_may_end{1};
  const auto work = [&](request asked) {
    if (asked.text == "slow") {
      slow_began.count_down();
      slow_may_end.wait();
    }
    asked.text = "echo " + asked.text;
    return asked;
  };

  troupe::channel<request> requests{64};
  troupe::channel<request> results{64};
  const auto running =
      troupe::start({.workers = 8, .ordered = false}, troupe::from(requests).map(work).to(results));
  const std::jthread answering{[&] {
    for (request& done : results) {
      done.answer.set_value(done.text);
    }
  }};

  httplib::Server server;
  server.Get("/(.*)", [&](const httplib::Request& in, httplib::Response& out) {
    std::promise<std::string> answer;
    auto answered = answer.get_future();
    requests.push({in.matches[1], std::move(answer)});
    out.set_content(answered.get(), "text/plain");
  });
  const int port = server.bind_to_any_port("127.0.0.1");
  const std::jthread serving{[&] { server.listen_after_bind(); }};

  const auto get = [port](const char* path) {
    const auto reply = httplib::Client{"127.0.0.1", port}.Get(path);
    return reply ? reply->body : "no reply";
  };
  auto slow = std::async(std::launch::async, get, "/slow");
  slow_began.wait();
  std::cout << get("/quick") << '\n';
  slow_may_end.count_down();
  std::cout << slow.get() << '\n';

  server.stop();
  requests.close();
  running.wait();
}
