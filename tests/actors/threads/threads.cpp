// What the graph's threads share outside its messages.

#include "policy/batch.hpp"
#include "threads/cpus.hpp"
#include "threads/desk.hpp"
#include "threads/verdict.hpp"

#include "support/catch.hpp"
#include "support/temp_folder.hpp"

#include <troupe/detail/outlet.hpp>

#include <sched.h>

#include <ranges>
#include <thread>

namespace troupe::actors {
namespace {

/// Runs `work(0)` to `work(count - 1)` at once.
void together(int count, const std::function<void(int)>& work) {
  std::vector<std::jthread> threads;
  for (int each = 0; each < count; ++each) {
    threads.emplace_back(work, each);
  }
}

TEST_CASE("each item of a batch goes to its worker or to a thief, never both") {
  for (int round = 0; round < 200; ++round) {
    std::vector<int> takers(5000);
    batch items{{nullptr, 0, std::ssize(takers)}, {}};
    const auto take = [&](count_t begin, count_t end) {
      std::for_each(takers.begin() + begin, takers.begin() + end, [](int& each) { ++each; });
      return begin < end;
    };
    together(2, [&](int thread) {
      for (bool more = true; more;) {
        if (thread == 0) {
          const batch::strip strip = items.claim(3);
          more = take(strip.begin, strip.end);
        } else {
          const span half = items.split();
          more = take(half.begin, half.end);
        }
      }
    });
    REQUIRE(std::ranges::count(takers, 1) == 5000);
  }
}

TEST_CASE("a desk runs every turn on the thread that serves it") {
  desk turns;
  int served = 0;
  std::jthread server{[&] { turns.serve(); }};
  together(4, [&](int) {
    for (int each = 0; each < 2000; ++each) {
      turns.add([&] { ++served; });
    }
  });
  turns.close();
  server.join();
  CHECK(served == 8000);
}

TEST_CASE("of many reasons to stop, one is first, and it is set before the token fires") {
  for (int round = 0; round < 100; ++round) {
    verdict first;
    bool set_by_then = false;
    const std::stop_callback note{first.token(), [&] { set_by_then = first.stopped(); }};
    std::vector<int> winners;
    together(4, [&](int thread) {
      if (first.stop(ending::failed, nullptr, thread)) {
        winners.push_back(thread);
      }
    });
    outcome result;
    first.hand_over(result);
    REQUIRE(winners.size() == 1);
    REQUIRE(result.failed_index == winners.front());
    REQUIRE(set_by_then);
  }
}

TEST_CASE("an outlet hands over every piece, in order if asked") {
  const bool ordered = GENERATE(true, false);
  constexpr count_t pieces = 6000;
  detail::outlet results{ordered};
  const std::jthread writers{[&] {
    together(3, [&](int thread) {
      for (count_t at = thread; at < pieces; at += 3) {
        auto made = std::make_unique<detail::piece>();
        made->begin = at;
        made->end = at + 1;
        results.publish(std::move(made));
      }
    });
    results.end();
  }};
  std::vector<count_t> got;
  for (detail::outlet::pieces haul; results.take(haul), !haul.empty(); haul.clear()) {
    for (const auto& each : haul) {
      got.push_back(each->begin);
    }
  }
  if (!ordered) {
    std::ranges::sort(got);
  }
  CHECK(std::ranges::equal(got, std::views::iota(count_t{0}, pieces)));
}

TEST_CASE("a container's quota of 1.5 CPUs gives 2 workers") {
  const test::temp_folder root;
  const auto put = [&](const std::string& name, std::string_view text) {
    std::filesystem::create_directories(std::filesystem::path{root.path(name)}.parent_path());
    root.write(name, text);
  };
  CHECK_FALSE(cpu_quota(root.path()));
  SECTION("cgroup 2, where a parent's quota counts too") {
    put("proc/self/cgroup", "0::/pod/app\n");
    put("sys/fs/cgroup/pod/app/cpu.max", "max 100000\n");
    CHECK_FALSE(cpu_quota(root.path()));
    put("sys/fs/cgroup/cpu.max", "800000 100000\n");
    put("sys/fs/cgroup/pod/cpu.max", "150000 100000\n");
  }
  SECTION("cgroup 1, mounted as the container's root") {
    put("proc/self/cgroup", "5:cpuset:/docker/a\n4:cpu,cpuacct:/docker/a\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "150000\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  }
  CHECK(cpu_quota(root.path()) == 2);
}

TEST_CASE("a thread that is pinned to one CPU gets one worker") {
  count_t usable = 0;
  together(1, [&](int) {
    cpu_set_t only{};
    CPU_SET(static_cast<std::size_t>(sched_getcpu()), &only);
    sched_setaffinity(0, sizeof only, &only);
    usable = usable_cpus();
  });
  CHECK(usable == 1);
}

} // namespace
} // namespace troupe::actors
