// The order of the graph's messages, on a scheduler that the test drives.

#include "actors/graph/rehearsal.hpp"
#include "actors/scripted_job.hpp"
#include "support/catch.hpp"

#include <caf/actor_registry.hpp>

#include <random>

namespace troupe::actors {
namespace {

using lines = std::vector<std::string>;

std::string name_of(const caf::message& mail) {
  std::string name;
  const auto know = [&]<class Message>(const Message& /*sample*/, const char* text) {
    name = mail.match_elements<Message>() ? text : name;
  };
  know(message::start{}, "start");
  know(message::opened{}, "opened");
  know(message::filled{}, "filled");
  know(message::exhausted{}, "exhausted");
  know(message::assign{}, "assign");
  know(message::next{}, "next");
  know(message::finished{}, "finished");
  know(message::delivered{}, "delivered");
  know(message::credit{}, "credit");
  know(message::dismiss{}, "dismiss");
  know(message::sealed{}, "sealed");
  know(message::left{}, "left");
  know(message::failed{}, "failed");
  know(message::stop{}, "stop");
  know(message::conclude{}, "conclude");
  return name;
}

/// One job on a rehearsal's stage.
class play {
public:
  play(test::scripted_job& work, count_t workers, std::optional<count_t> window = {}) {
    settings how;
    how.workers = workers;
    how.window = window;
    job = graph::launch(system_.stage(), work, how, false);
  }

  /// Handles messages until none is left: the oldest first, or in an order that `seed` picks.
  lines run(std::optional<unsigned> seed = {}) {
    std::mt19937 random{seed.value_or(0)};
    lines handled;
    while (system_.ready() > 0) {
      const std::size_t which = seed ? random() % system_.ready() : 0;
      const auto [receiver, mail] = system_.peek(which);
      if (const std::string name = name_of(mail); !name.empty()) {
        handled.push_back(role(receiver) + ": " + name);
      }
      system_.step(which);
    }
    return handled;
  }

private:
  [[nodiscard]] std::string role(caf::actor_id id) const {
    return id == job->source.id()       ? "source"
           : id == job->supervisor.id() ? "supervisor"
           : id == job->collector.id()  ? "collector"
                                        : "worker";
  }

  test::rehearsal system_;

public:
  std::shared_ptr<graph> job;
};

TEST_CASE("a worker asks for each batch, and the collector leaves last") {
  test::scripted_job work{{.total = 2, .folds = true}};
  play graph{work, 1};
  CHECK(graph.run() == lines{"source: start", "supervisor: filled", "supervisor: exhausted",
                             "worker: assign", "supervisor: next", "worker: assign",
                             "supervisor: next", "worker: dismiss", "collector: sealed",
                             "supervisor: left", "collector: conclude"});
  CHECK(graph.job->wait().how == ending::finished);
  CHECK(work.merged == 2);
}

TEST_CASE("the first error is broadcast, and no batch is dealt after it") {
  test::scripted_job work{{.total = 1000, .folds = true}};
  work.bad_item = 0;
  play graph{work, 3};
  const lines handled = graph.run();
  CHECK(std::ranges::count(handled, "supervisor: failed") == 1);
  CHECK(std::ranges::count(handled, "worker: stop") == 3);
  CHECK(std::ranges::count(handled, "worker: assign") <= 3);
  CHECK(handled.back() == "collector: conclude");
  CHECK(graph.job->wait().failed_index == 0);
  CHECK(std::ranges::count(work.runs, 0) == 999);
  CHECK(work.merged == 0);
}

TEST_CASE("a stream's source waits for the reader's credit") {
  test::scripted_job work{{.input = supply::queued, .total = 100, .streamed = true}};
  play graph{work, 2, 5};
  graph.run();
  CHECK(work.taken == 5);
  post(graph.job->collector, message::delivered{1});
  CHECK(graph.run() == lines{"collector: delivered", "source: credit", "supervisor: filled",
                             "worker: assign", "collector: finished", "supervisor: next",
                             "source: credit"});
  CHECK(work.taken == 6);
  graph.job->stop(ending::cancelled);
  graph.run();
  CHECK(graph.job->wait().how == ending::cancelled);
}

TEST_CASE("in any order of messages, each item runs once or comes back, and every actor quits") {
  for (unsigned seed = 0; seed < 240; ++seed) {
    CAPTURE(seed);
    const supply input = std::array{supply::indexed, supply::stepped, supply::queued}[seed % 3];
    test::scripted_job work{{.input = input, .total = 300, .folds = true}};
    work.bad_item = seed % 2 == 0 ? -1 : static_cast<count_t>(seed);
    play graph{work, 1 + seed % 5};
    graph.run(seed);
    REQUIRE(graph.job->actors == 0);
    REQUIRE(work.endings == 1);
    REQUIRE(graph.job->wait().failed_index.value_or(-1) == work.bad_item);
    REQUIRE(std::ranges::max(work.runs) == 1);
    REQUIRE(std::ranges::count(work.runs, 1) + work.returned ==
            (input == supply::indexed ? 300 : work.taken));
    REQUIRE(work.merged == (work.bad_item < 0 ? 300 : 0));
  }
}

TEST_CASE("promise 3: no actor of a job is left when it returns") {
  test::scripted_job work{{.input = supply::stepped, .total = 5000, .folds = true}};
  work.bad_item = GENERATE(-1, 100);
  settings how;
  how.workers = 1;
  const auto job = graph::launch(stage::shared(), work, how, true);
  job->wait();
  CHECK(job->actors == 0);
  stage::shared().system().registry().await_running_count_equal(0);
}

} // namespace
} // namespace troupe::actors
