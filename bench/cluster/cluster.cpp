// Times two one-worker nodes on loopback beside one process, or beside the ideal.

#include "apps/support/node_process.hpp"
#include "slow_link.hpp"
#include "support/race.hpp"
#include "support/temp_folder.hpp"

#include <troupe/cluster.hpp>

#include <fmt/format.h>

#include <csignal>
#include <numeric>

namespace {

using namespace std::chrono_literals;
using troupe::test::node_process;

void require(bool holds, const std::string& what) {
  if (!holds) {
    throw std::runtime_error{"wrong result: " + what};
  }
}

std::vector<int> numbers(int count) {
  std::vector<int> all(static_cast<std::size_t>(count));
  std::ranges::iota(all, 0);
  return all;
}

/// Uses a millisecond of its thread's CPU time, so that time lost to other threads shows.
constexpr auto millisecond = [](int x) {
  const auto used = [] {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return std::chrono::seconds{now.tv_sec} + std::chrono::nanoseconds{now.tv_nsec};
  };
  for (const auto until = used() + 1ms; used() < until;) {
  }
  return x;
};
constexpr auto successor = [](int x) { return x + 1; };
constexpr int slow_items = 4000;
constexpr double slow_ideal = slow_items * 1e-3 / 2;

/// Two nodes of this program.
struct two_nodes {
  node_process a{node_process::itself{}};
  node_process b{node_process::itself{}};

  [[nodiscard]] troupe::cluster connect() const {
    return troupe::connect({a.address(), b.address()}, {.on_note = [](const std::string&) {}});
  }
};

void map_integers(std::string_view name) {
  const two_nodes two;
  const troupe::cluster nodes = two.connect();
  const std::vector<int> xs = numbers(10'000'000);
  const auto work = [&] { require(map(nodes, xs, successor).back() == 10'000'000, "map"); };
  bench::print_row(name, bench::race({bench::timed("troupe", work)}, 9));
}

void stream_texts(std::string_view name) {
  const two_nodes two;
  const troupe::cluster nodes = two.connect();
  const auto work = [&] {
    auto texts = std::views::iota(0) | std::views::take_while([](int x) { return x < 5'000'000; }) |
                 std::views::transform([](int x) { return std::to_string(x); });
    std::size_t bytes = 0;
    for (const std::string& each :
         stream(nodes, texts, [](const std::string& x) { return x + '!'; })) {
      bytes += each.size();
    }
    require(bytes == 38'888'890, "stream");
  };
  bench::print_row(name, bench::race({bench::timed("troupe", work)}, 5));
}

void round_trip(std::string_view name, const std::string& item, int rounds) {
  const two_nodes two;
  const troupe::cluster nodes = two.connect();
  const std::vector<std::string> one{item};
  const auto work = [&] {
    require(map(nodes, one, [](const std::string& x) { return x; })[0].size() == item.size(),
            "echo");
  };
  bench::print_row(name, bench::race({bench::timed("troupe", work)}, rounds));
}

void map_slow_items(std::string_view name, const troupe::cluster& nodes) {
  const std::vector<int> xs = numbers(slow_items);
  const auto work = [&] { require(map(nodes, xs, millisecond) == xs, "1 ms items"); };
  bench::print_row(
      name, bench::race({bench::timed("troupe", work), {"ideal", [] { return slow_ideal; }}}, 3));
}

void slow_items_delayed(std::string_view name) {
  const two_nodes two;
  const bench::slow_link to_a{two.a.address(), 20ms};
  const bench::slow_link to_b{two.b.address(), 20ms};
  map_slow_items(name, troupe::connect({to_a.address(), to_b.address()}));
}

/// Kills a node when half of the work is done, which leaves the other half to one node.
void lose_a_node(std::string_view name, const std::function<bool(const troupe::cluster&)>& work) {
  const auto run = [&] {
    const two_nodes two;
    const troupe::cluster nodes = two.connect();
    const std::jthread killer{[&] {
      std::this_thread::sleep_for(troupe::seconds{slow_ideal / 2});
      two.b.signal(SIGKILL);
    }};
    return bench::seconds([&] { require(work(nodes), "a killed node"); });
  };
  bench::print_row(name,
                   bench::race({{"troupe", run}, {"ideal", [] { return slow_ideal * 1.5; }}}, 3));
}

bool map_all(const troupe::cluster& nodes) {
  return map(nodes, numbers(slow_items), millisecond) == numbers(slow_items);
}

bool sum_all(const troupe::cluster& nodes) {
  return aggregate(
             nodes, numbers(slow_items), [] { return 0; },
             [](int& sum, int x) { sum += millisecond(x); },
             [](int& into, int from) { into += from; }) == slow_items * (slow_items - 1) / 2;
}

/// Whole runs of the command, from start to exit.
void run_app(std::string_view name, const std::string& app, std::vector<std::string> generate) {
  const troupe::test::temp_folder folder;
  const troupe::test::launch there{.folder = folder.path()};
  generate.insert(generate.end(), {"-o", "input"});
  require(troupe::test::run(generate, {}, there).status == 0, "gen");
  const node_process a{{}, there};
  const node_process b{{}, there};
  const std::string both = a.address() + ',' + b.address();
  const std::string expected = troupe::test::run({app, "input"}, {}, there).out;
  const auto with = [&](std::string label, std::vector<std::string> flags) {
    flags.insert(flags.begin(), {app, "input"});
    return bench::timed(std::move(label), [&, flags] {
      require(troupe::test::run(flags, {}, there).out == expected, app);
    });
  };
  const auto times =
      bench::race({with("troupe", {"--nodes", both, "--shared-files"}),
                   with("troupe", {"--nodes", both}), with("one process", {"-j", "2"})},
                  5);
  bench::print_row(fmt::format("{}, --shared-files", name), {times[0], times[2]});
  bench::print_row(fmt::format("{}, text shipped", name), {times[1], times[2]});
}

} // namespace

int main(int argc, char** argv) {
  troupe::serve_if_node(argc, argv);
  bench::pick_rows({argv + 1, argv + argc});
  const troupe::test::temp_folder config;
  setenv("XDG_CONFIG_HOME", config.path().c_str(), 1);
  using name = std::string_view;
  const std::pair<name, void (*)(name)> rows[] = {
      {"map of 10M integers", map_integers},
      {"ordered stream of 5M short strings", stream_texts},
      {"one item, there and back", [](name row) { round_trip(row, "x", 5000); }},
      {"one item of 200 MB", [](name row) { round_trip(row, std::string(200'000'000, 'x'), 3); }},
      {"4,000 items of 1 ms", [](name row) { map_slow_items(row, two_nodes{}.connect()); }},
      {"the same, 20 ms of delay each way", slow_items_delayed},
      {"a node killed half-way through map", [](name row) { lose_a_node(row, map_all); }},
      {"a node killed half-way through aggregate", [](name row) { lose_a_node(row, sum_all); }},
      {"brc, 100M rows", [](name row) { run_app(row, "brc", {"gen", "brc", "--rows", "100M"}); }},
      {"wordcount, 500 MB",
       [](name row) { run_app(row, "wordcount", {"gen", "text", "--bytes", "500M"}); }},
  };
  for (const auto& [row, run] : rows) {
    if (bench::wanted(row)) {
      run(row);
    }
  }
}
