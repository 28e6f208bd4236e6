// Promise 10, with real processes. An item does the harm to its own node, at a known point.

#include "apps/support/node_process.hpp"
#include "runtime/samples.hpp"
#include "support/catch.hpp"
#include "support/events.hpp"
#include "support/temp_folder.hpp"

#include <troupe/cluster.hpp>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <future>

namespace troupe::test {
namespace {

using namespace std::chrono_literals;

/// Sends its process a signal when it meets one number.
struct trap {
  int at = -1;
  int signal = 0;
  /// If set, only the first process to get there does it, and makes this file.
  std::string once = {};
  /// How long that number then takes.
  int milliseconds = 0;

  int operator()(int x) const {
    if (x == at && (once.empty() || close(open(once.c_str(), O_CREAT | O_EXCL, 0600)) == 0)) {
      const rlimit no_core{};
      setrlimit(RLIMIT_CORE, &no_core);
      std::raise(signal);
      std::this_thread::sleep_for(std::chrono::milliseconds{milliseconds});
    }
    return x;
  }
  void operator()(int64_t& sum, int x) const { sum += (*this)(x); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(at, signal, once, milliseconds);
  }
};

struct trapped_mapper : trap {
  template <class Emit>
  void operator()(int x, Emit& emit) const {
    emit(trap::operator()(x) % 100, 1);
  }
};

struct trapped_reducer : trap {
  int operator()(int key, const std::vector<int>& ones) const {
    trap::operator()(key);
    return static_cast<int>(ones.size());
  }
};

/// Nodes of this program, and a driver's connection to them.
struct farm {
  explicit farm(int count, cluster_options opts = {.heartbeat_timeout = 1s}) {
    std::vector<std::string> addresses;
    for (int each = 0; each < count; ++each) {
      addresses.push_back(processes.emplace_back(node_process::itself{}).address());
    }
    opts.on_note = [](const std::string&) {};
    nodes = connect(addresses, opts);
    REQUIRE(eventually([&] { return connected() == count; }));
  }

  [[nodiscard]] int64_t connected() const {
    return std::ranges::count(nodes->status(), true, &node_status::connected);
  }
  [[nodiscard]] int64_t total(int64_t node_status::* field) const {
    int64_t sum = 0;
    for (const node_status& each : nodes->status()) {
      sum += each.*field;
    }
    return sum;
  }
  [[nodiscard]] trap once(int at, int signal) const { return {at, signal, folder.path("sprung")}; }

  temp_folder folder;
  std::deque<node_process> processes;
  std::optional<cluster> nodes;
};

constexpr int size = 20'000;
constexpr int64_t sum_of_all = int64_t{size} * (size - 1) / 2;

template <class Range>
int64_t sum_on(const cluster& nodes, Range&& inputs, const trap& step, const options& opts = {}) {
  return aggregate(
      nodes, std::forward<Range>(inputs), [] { return int64_t{0}; }, step,
      [](int64_t& into, int64_t from) { into += from; }, opts);
}

bool has_every_count(const std::vector<std::pair<int, int>>& counts) {
  return counts.size() == 100 &&
         std::ranges::all_of(counts, [](const auto& row) { return row.second == size / 100; });
}

TEST_CASE("promise 10: a node that is killed or frozen in a map or a stream costs no result") {
  const int signal = GENERATE(SIGKILL, SIGSTOP);
  const farm two{2};
  const trap harm = two.once(15'000, signal);
  SECTION("map") {
    CHECK(map(*two.nodes, numbers(size), harm) == numbers(size));
  }
  SECTION("stream") {
    CHECK(read_all(stream(*two.nodes, up_to(size), harm)) == numbers(size));
  }
  CHECK(two.connected() == 1);
  CHECK(two.total(&node_status::items) == size);
  CHECK(two.total(&node_status::reruns) > 0);
}

TEST_CASE("promise 10: a lost node's share of an aggregate is neither lost nor counted twice") {
  const auto [signal, window] = GENERATE(std::pair{SIGKILL, 0}, std::pair{SIGSTOP, 0},
                                         std::pair{SIGKILL, 64}, std::pair{SIGTERM, 0});
  const farm two{2};
  report made;
  int64_t shown = 0;
  options opts{.on_progress = [&](const progress& now) { shown = now.done; }, .report = &made};
  if (window > 0) {
    opts.window = window; // Then some of the node's states have been accepted before it dies.
  }
  CHECK(sum_on(*two.nodes, up_to(size), two.once(15'000, signal), opts) == sum_of_all);
  CHECK(made.done == size);
  CHECK(shown == size);
}

TEST_CASE("promise 10: keyed work survives a node in its map phase and in its reduce phase") {
  const int signal = GENERATE(SIGKILL, SIGSTOP);
  const farm two{2};
  SECTION("a combiner") {
    CHECK(has_every_count(map_combine<int, int>(
        *two.nodes, numbers(size), trapped_mapper{two.once(15'000, signal)}, std::plus{})));
  }
  SECTION("a reducer") {
    CHECK(has_every_count(map_reduce<int, int>(*two.nodes, numbers(size), trapped_mapper{},
                                               trapped_reducer{two.once(42, signal)})));
  }
  CHECK(two.connected() == 1);
}

TEST_CASE("a node that thaws or restarts is used again, in the same job") {
  const int signal = GENERATE(SIGKILL, SIGSTOP);
  farm one{1};
  auto results = std::async(std::launch::async, [&] {
    return sum_on(*one.nodes, up_to(size), one.once(15'000, signal));
  });
  REQUIRE(eventually([&] { return one.connected() == 0; }));
  if (signal == SIGSTOP) {
    one.processes[0].signal(SIGCONT);
  } else {
    one.processes[0].wait();
    one.processes.emplace_back(node_process::itself{one.processes[0].address()});
  }
  CHECK(results.get() == sum_of_all);
}

TEST_CASE("connect needs one node, and a job with fixed workers moves some to one that joins") {
  node_process first{node_process::itself{}};
  node_process gone{node_process::itself{}};
  gone.signal(SIGKILL);
  gone.wait();
  counter notes;
  const cluster nodes = connect({first.address(), gone.address()},
                                {.on_note = [&](const std::string&) { notes.add(); }});
  CHECK(notes.value() == 1);
  CHECK_THAT(nodes.status()[1].problem, contains("refused"));

  std::optional<node_process> late;
  for (const int x : stream(nodes, endless(), trap{}, {.workers = 2})) {
    if (x == 10'000) {
      late.emplace(node_process::itself{gone.address()});
    } else if (x % 1000 == 0 && nodes.status()[1].items > 0) {
      break;
    }
  }
  notes.await(2);
}

TEST_CASE("with all nodes gone, a job fails by name after the grace period") {
  const farm one{1, {.grace = 100ms}};
  CHECK_THROWS_WITH(map(*one.nodes, numbers(size), one.once(15'000, SIGKILL)),
                    contains("all nodes are gone") && contains(one.processes[0].address()));
  CHECK_THROWS_AS(map(*one.nodes, numbers(size), trap{}), cluster_error);
}

TEST_CASE("promise 10: an item that outlasts the heartbeat timeout is not taken for a dead node") {
  const farm two{2};
  CHECK(map(*two.nodes, numbers(10), trap{.at = 5, .milliseconds = 1600}) == numbers(10));
  CHECK(two.total(&node_status::reruns) == 0);
}

TEST_CASE("promise 10: an item that kills two nodes is named, and its batch-mates are not") {
  const int count = GENERATE(2, 3);
  const farm some{count, {.grace = 100ms}};
  report made;
  CHECK_THROWS_WITH(map(*some.nodes, numbers(size), trap{12'345, SIGABRT}, {.report = &made}),
                    contains("item 12345 killed 2 nodes"));
  CHECK(made.failed_index == 12'345);
  CHECK(some.connected() == count - 2);
}

TEST_CASE("a local cluster restarts the nodes that an item kills, and the item is still named") {
  const cluster nodes = local_cluster(2, {.on_note = [](const std::string&) {}});
  CHECK_THROWS_WITH(sum_on(nodes, up_to(size), trap{12'345, SIGKILL}, {.workers = 6}),
                    contains("item 12345 killed"));
  CHECK(sum_on(nodes, up_to(size), trap{}) == sum_of_all);
}

TEST_CASE("on SIGTERM a node returns its batches and exits 0") {
  farm two{2};
  trap harm = two.once(15'000, SIGTERM);
  harm.milliseconds = 100;
  CHECK(map(*two.nodes, numbers(size), harm) == numbers(size));
  REQUIRE(eventually([&] { return two.connected() == 1; }));
  CHECK(two.processes[two.nodes->status()[0].connected ? 1 : 0].wait().status == 0);
}

/// Item 0 waits for the stop and notes it. Any other throws once item 0 has started.
struct waits_for_stop {
  std::string folder;

  void operator()(int x, const std::stop_token& stop) const {
    if (x > 0) {
      eventually([&] { return std::filesystem::exists(folder + "/started"); });
      throw std::runtime_error{"the first error"};
    }
    std::ofstream{folder + "/started"} << x;
    await_stop(stop);
    std::ofstream{folder + "/stopped"} << x;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(folder);
  }
};

TEST_CASE("the first error on one node stops the others") {
  const farm two{2};
  CHECK_THROWS_WITH(for_each(*two.nodes, numbers(size), waits_for_stop{two.folder.path()}),
                    contains("the first error"));
  CHECK(eventually([&] { return std::filesystem::exists(two.folder.path("stopped")); }));
  CHECK(two.total(&node_status::items) <= 1);
}

TEST_CASE("a timeout ends a call whose only node is frozen") {
  const farm one{1, {.heartbeat_timeout = 1h}};
  CHECK_THROWS_AS(map(*one.nodes, numbers(10), one.once(5, SIGSTOP), {.timeout = 100ms}),
                  timed_out);
}

TEST_CASE("promise 11: a different build is refused, with both ids named") {
  node_process other;
  const auto two_ids =
      Catch::Matchers::Matches(".*different build.* [0-9a-f]{16,} .* [0-9a-f]{16,} .*");
  CHECK_THROWS_WITH(connect({other.address()}), two_ids);
  other.await_err("different build");
}

} // namespace
} // namespace troupe::test
