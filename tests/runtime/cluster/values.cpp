// What travels between a driver and its nodes, and what a call promises about it.

#include "runtime/samples.hpp"
#include "support/catch.hpp"
#include "support/events.hpp"
#include "support/place.hpp"
#include "support/temp_folder.hpp"

#include <unistd.h>

#include <bit>
#include <cmath>
#include <thread>

namespace troupe::test {
namespace {

struct tree {
  std::string name;
  std::map<int, std::optional<double>> notes;
  std::vector<tree> branches;

  bool operator==(const tree&) const = default;
  template <class Archive>
  void serialize(Archive& archive) {
    archive(name, notes, branches);
  }
};

struct graft {
  std::string name;

  tree operator()(const tree& branch) const { return {name, {}, {branch, branch}}; }
  template <class Archive>
  void serialize(Archive& archive) {
    archive(name);
  }
};

TEST_CASE("zipped items and expected results travel") {
  using quotient = std::expected<int, std::string>;
  const std::list<int> tops{6, 1};
  const std::vector<int> bottoms{3, 0};
  const auto divide = [](const std::tuple<int, int>& both) {
    const auto [top, bottom] = both;
    return bottom == 0 ? std::unexpected{"by zero"} : quotient{top / bottom};
  };
  CHECK(map(here(), std::views::zip(tops, bottoms), divide) ==
        std::vector<quotient>{2, std::unexpected{"by zero"}});

  using checks = std::vector<std::expected<void, int>>;
  const std::vector<checks> nested{{{}, std::unexpected{7}}};
  CHECK(map(here(), nested, std::identity{}) == nested);
}

TEST_CASE("nested and recursive types travel, and so do a function's parameters") {
  const tree leaf{"leaf", {{1, 0.5}, {2, std::nullopt}}, {}};
  const std::vector<tree> trees{leaf, {"trunk", {}, {leaf, {"twig", {}, {leaf}}}}};
  const graft root{"root"};
  CHECK(map(here(), trees, root) == std::vector{root(trees[0]), root(trees[1])});

  const std::map<std::string, bool> entries{{"a", true}, {"b", false}};
  const auto boxed = map(here(), entries, [](const auto& entry) {
    return std::make_unique<std::string>(entry.second ? entry.first : "no");
  });
  CHECK(*boxed.at(0) + *boxed.at(1) == "ano");
  CHECK(map(here(), std::vector{true, false}, std::logical_not{}) == std::vector{false, true});
}

TEST_CASE("floats arrive bit for bit") {
  const std::vector<std::uint64_t> bits{
      0x7ff0000000000000, 0xfff0000000000000, 0x7ff8000000000123, 0x8000000000000000, 1,
      0x3fb999999999999a};
  const auto floats = std::views::transform(bits, std::bit_cast<double, std::uint64_t>);
  std::vector<std::uint64_t> back;
  for (const auto& [x, half] : map(here(), floats, [](double x) { return std::pair{x, 0.5F}; })) {
    back.push_back(std::bit_cast<std::uint64_t>(x));
  }
  CHECK(back == bits);
}

TEST_CASE("one item of 200 MB goes there and back") {
  std::vector<std::string> items{"small", std::string(200'000'000, 'x'), "small too"};
  items[1].back() = 'y';
  const bool same = map(here(), items, [](const std::string& item) { return item; }) == items;
  CHECK(same);
}

/// Loads more, or less, than it saves.
struct lopsided {
  bool greedy = false;

  template <class Archive>
  void save(Archive& archive) const {
    archive(greedy, 0);
  }
  template <class Archive>
  void load(Archive& archive) {
    archive(greedy);
    if (std::vector<std::int64_t> more; greedy) {
      archive(more);
    }
  }
};

TEST_CASE("a value that fails to decode is a named error, and the cluster goes on") {
  const std::vector<bool> greedy{GENERATE(false, true)};
  CHECK_THROWS_WITH(map(here(), greedy, [](bool how) { return lopsided{how}; }),
                    contains("cannot decode a result from node 127.0.0.1:"));
  CHECK_THROWS_WITH(for_each(here(), std::vector{lopsided{greedy[0]}}, [](const lopsided&) {}),
                    contains("cannot decode an item from the driver"));
  CHECK(map(here(), std::vector{true}, std::logical_not{}) == std::vector{false});
}

/// One function type for the tests below, to keep their compile time down.
struct chore {
  enum class kind { name_process, throw_text, throw_other, fail_twice, stop_at_3, meet };
  kind what = kind::name_process;
  std::string folder = {};

  int operator()(int x, const std::stop_token& stop) const {
    thread_local std::map<int, int> tries;
    if (what == kind::throw_text || (what == kind::stop_at_3 && x == 3)) {
      throw std::runtime_error{"no luck"};
    }
    if (what == kind::throw_other) {
      throw boom{};
    }
    if (what == kind::fail_twice && ++tries[x] <= 2) {
      throw std::runtime_error{x == 9 ? "fatal" : "passing"};
    }
    if (what == kind::meet) { // Returns once `x` items have started.
      std::string name = folder + "/XXXXXX";
      close(mkstemp(name.data()));
      using entries = std::filesystem::directory_iterator;
      while (std::distance(entries{folder}, entries{}) < x && !stop.stop_requested()) {
        std::this_thread::sleep_for(std::chrono::milliseconds{2});
      }
    }
    return what == kind::fail_twice ? tries[x] : getpid();
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(what, folder);
  }
};

TEST_CASE("an exception on a node arrives as remote_error, with its text and the node's address") {
  try {
    std::ignore = map(here(), numbers(1), chore{chore::kind::throw_text});
    FAIL("nothing was thrown");
  } catch (const remote_error& error) {
    CHECK(error.message() == "no luck");
    CHECK(std::ranges::count(here().status(), error.node(), &node_status::address) == 1);
    CHECK(error.what() == "no luck (on node " + std::string{error.node()} + ")");
  }
  CHECK_THROWS_AS(map(here(), numbers(1), chore{chore::kind::throw_other}), remote_error);
}

TEST_CASE("retries run on the node, and their test in the driver") {
  const chore flaky{chore::kind::fail_twice};
  const retry passing{.count = 5, .when = [](const std::exception& error) {
                        return std::string_view{error.what()}.starts_with("passing");
                      }};
  CHECK(map(here(), numbers(3), flaky, {.retries = 2}) == std::vector{3, 3, 3});
  CHECK(map(here(), std::vector{5}, flaky, {.retries = passing}) == std::vector{3});
  CHECK_THROWS_WITH(map(here(), std::vector{9}, flaky, {.retries = passing}), contains("fatal"));
}

TEST_CASE("workers counts across nodes, which share them evenly") {
  const temp_folder started;
  const auto processes =
      map(here(), std::vector<int>(8, 8), chore{chore::kind::meet, started.path()}, {.workers = 8});
  CHECK(std::ranges::count(processes, processes.front()) == 4);
  CHECK(std::ranges::count(processes, getpid()) == 0);
}

TEST_CASE("a job that fails on a node puts its unstarted items back in their channel") {
  channel<int> in{unbounded};
  for (const int x : numbers(1000)) {
    in.push(x);
  }
  in.close();
  CHECK_THROWS_AS(for_each(here(), in, chore{chore::kind::stop_at_3}, {.workers = 1}),
                  remote_error);
  CHECK(read_all(in) == read_all(std::views::iota(4, 1000)));
}

struct leaves_a_note {
  std::string path;

  struct note {
    std::string path;
    ~note() { std::ofstream{path} << "destroyed"; }
  };

  note operator()() const { return {path}; }
  template <class Archive>
  void serialize(Archive& archive) {
    archive(path);
  }
};

TEST_CASE("promise 3: a worker's state on a node is destroyed before the call returns") {
  const temp_folder folder;
  for_each(here(), numbers(5), per_worker(leaves_a_note{folder.path("note")}, [](auto&, int) {}));
  CHECK(read_file(folder.path("note")) == "destroyed");
}

struct add_both {
  int more = 1;

  int operator()(const int& state, int x) const { return state + more + x; }
  template <class Archive>
  void serialize(Archive& archive) {
    archive(more);
  }
};

TEST_CASE("per_worker travels with an empty init and a function that has parameters") {
  CHECK(map(here(), numbers(2), per_worker([] { return 100; }, add_both{10})) ==
        std::vector{110, 111});
}

TEST_CASE("promise 7: many threads use one cluster at once") {
  std::atomic<int> right{0};
  std::vector<std::jthread> threads;
  for (int each = 0; each < 6; ++each) {
    threads.emplace_back([&, nodes = here()] {
      for (int round = 0; round < 20; ++round) {
        right += map(nodes, numbers(500), chore{}).size() == 500 ? 1 : 0;
      }
    });
  }
  threads.clear();
  CHECK(right == 120);
}

TEST_CASE("nonsense about a cluster is refused by name") {
  CHECK_THROWS_WITH(connect({}), contains("at least one node"));
  CHECK_THROWS_WITH(connect({"127.0.0.1:port"}), contains("is not an address"));
  CHECK_THROWS_WITH(local_cluster(0), contains("from 1 to"));
  CHECK_THROWS_WITH(local_cluster(1, {.timeout = seconds{-1}}), contains("timeout"));
}

} // namespace
} // namespace troupe::test
