// Times `troupe whois` against mock registries on the loopback interface, and contacts nothing
// else.

#include "apps/whois/mock_server.hpp"
#include "support/race.hpp"
#include "support/temp_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <deque>

namespace {

using namespace troupe::test;
using namespace std::chrono_literals;
using speaks = mock_server::speaks;

constexpr auto reply_time = 50ms;

/// Half of the names are taken.
reply registry(speaks protocol, const std::string& name) {
  const bool free = name.starts_with("free");
  auto made = protocol == speaks::http ? (free ? http(404) : rdap_taken(name))
                                       : (free ? whois_free(name) : whois_taken(name));
  made.delay = reply_time;
  return made;
}

/// A list of names in a file, and the programs that check it.
class workload {
public:
  explicit workload(int names) : names_{names} {
    std::string lines;
    for (int i = 0; i < names; ++i) {
      lines += fmt::format("{}{}.com\n", i % 2 == 0 ? "free" : "taken", i);
    }
    list_ = folder_.write("names", lines);
  }

  [[nodiscard]] double troupe(speaks protocol, const mock_server& server,
                              const std::string& flags) const {
    const auto pin = protocol == speaks::http ? "--rdap-server " + server.url()
                                              : "--whois-server " + server.address();
    return run(fmt::format("'{}' whois '{}' --quiet {} {}", TROUPE_COMMAND, list_, pin, flags),
               " available\n");
  }

  [[nodiscard]] double xargs(const mock_server& server, int workers) const {
    const auto address = server.address();
    return run(fmt::format("xargs -a '{}' -n1 -P{} whois --no-recursion -h 127.0.0.1 -p {}", list_,
                           workers, address.substr(address.find(':') + 1)),
               "No match for");
  }

private:
  /// The seconds that `command` takes. It has to print `free_mark` once for each free name.
  [[nodiscard]] double run(const std::string& command, std::string_view free_mark) const {
    int status = 0;
    const auto line = fmt::format("{} >> '{}'", command, folder_.write("out", ""));
    const double taken = bench::seconds([&] { status = std::system(line.c_str()); });
    const auto out = read_file(folder_.path("out"));
    int found = 0;
    for (auto at = out.find(free_mark); at != std::string::npos; at = out.find(free_mark, at + 1)) {
      ++found;
    }
    if (status != 0 || found != names_ / 2) {
      throw std::runtime_error{fmt::format("{}: status {}, {} free names", command, status, found)};
    }
    return taken;
  }

  temp_folder folder_;
  int names_;
  std::string list_;
};

void uncapped(const std::string& work, speaks protocol, int workers, const std::string& flags,
              bool with_peer) {
  constexpr int names = 30'000;
  const workload load{names};
  const mock_server server{protocol, [=](const auto& name) { return registry(protocol, name); }};
  const double ours =
      load.troupe(protocol, server, fmt::format("--rate 0 -j{} {}", workers, flags));
  const double ideal = std::chrono::duration<double>{reply_time}.count() * names / workers;
  if (with_peer) {
    bench::print_row(work, {{"troupe", ours}, {"xargs whois", load.xargs(server, workers)}});
  } else {
    fmt::print("| {} | {:.2f} s | {:.1f}% over the ideal {:.0f} s |\n", work, ours,
               100 * (ours / ideal - 1), ideal);
  }
}

/// Against a registry that answers at most 100 queries in any second.
void limited(const std::string& work, speaks protocol) {
  constexpr int names = 3'000;
  std::deque<std::chrono::steady_clock::time_point> allowed;
  const mock_server server{protocol, [&](const std::string& name) {
                             const auto now = std::chrono::steady_clock::now();
                             std::erase_if(allowed, [&](auto then) { return now - then > 1s; });
                             if (allowed.size() < 100) {
                               allowed.push_back(now);
                               return registry(protocol, name);
                             }
                             return protocol == speaks::http
                                        ? http(429, "", "Retry-After: 1\r\n")
                                        : reply{"Queried interval is too short.\n"};
                           }};
  const double taken = workload{names}.troupe(protocol, server, "");
  const auto asked = static_cast<double>(server.requests().size());
  fmt::print("| {} | {:.1f} names a second | {:.2f}% refused |\n", work, names / taken,
             100 * (1 - names / asked));
}

} // namespace

int main(int argc, char** argv) try {
  bench::pick_rows({argv + 1, argv + argc});
  const auto row = [&](const std::string& work, auto measure, auto... arguments) {
    if (bench::wanted(work)) {
      measure(work, arguments...);
      std::fflush(stdout);
    }
  };
  for (const auto protocol : {speaks::whois, speaks::http}) {
    const std::string name = protocol == speaks::http ? "RDAP" : "WHOIS";
    row(name + ", 60 workers here", uncapped, protocol, 60, "", false);
    row(name + ", 500 workers", uncapped, protocol, 500, "", false);
    row(name + ", 100 a second allowed", limited, protocol);
  }
  row("WHOIS, 60 workers on 2 nodes", uncapped, speaks::whois, 60, "--local-nodes 2", false);
  row("30,000 names, 500 at once", uncapped, speaks::whois, 500, "", true);
} catch (const std::exception& error) {
  fmt::print(stderr, "bench_whois: {}\n", error.what());
  return 1;
}
