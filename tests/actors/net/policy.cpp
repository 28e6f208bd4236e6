// The decisions about workers on nodes, step by step and with nothing running.

#include "net/driver/pacing.hpp"
#include "net/driver/suspects.hpp"
#include "policy/crew.hpp"
#include "support/catch.hpp"

namespace troupe::actors::net {
namespace {

using namespace std::chrono_literals;
using workers = std::vector<count_t>;

TEST_CASE("a busy worker is dealt ahead only as deep as it asks, the emptiest first") {
  crew all;
  all.add();
  all.add();
  CHECK(workers{all.take_idle(), all.take_idle()} == workers{1, 0});
  CHECK(!all.take_busy());
  all.finish(0, 3);
  all.finish(1, 2);
  CHECK(all.depth() == 5);
  CHECK(!all.take_busy());
  CHECK(workers{all.take_idle(), all.take_idle()} == workers{1, 0});
  CHECK(workers{*all.take_busy(), *all.take_busy(), *all.take_busy()} == workers{0, 1, 0});
  CHECK(!all.take_busy());
}

TEST_CASE("a worker that resigns gets nothing more, and is dismissed once when it holds nothing") {
  crew all;
  all.add();
  all.add();
  CHECK(all.take_idle() == 1);
  all.resign(0);
  all.resign(1);
  CHECK(all.take_resigned() == workers{0});
  all.finish(1, 4);
  CHECK(!all.has_idle());
  CHECK(all.take_resigned() == workers{1});
  CHECK(all.take_resigned().empty());
  CHECK(all.depth() == 0);
}

TEST_CASE("a worker holds enough batches to hide the round trip, and no more") {
  CHECK(depth_for(200us, 1s, 100, false) == 1);
  CHECK(depth_for(200us, 8ms, 100, false) == 2);
  CHECK(depth_for(40ms, 8ms, 100, false) == 8);
  CHECK(depth_for(40ms, 1ms, 100, true) == 52);
  CHECK(depth_for(40ms, 1ms, 200'000'000, false) == 2);
}

TEST_CASE("a state is sealed after half a second or too many bytes, and less often if dear") {
  seal_timer timer{1000};
  CHECK(!timer.ran(400ms, 10));
  CHECK(timer.ran(100ms, 10));
  CHECK(!timer.ran(1s, 10));
  timer.sealed(100ms, 10);
  CHECK(!timer.ran(1s, 999));
  CHECK(timer.ran(0s, 1));
  timer.sealed(100ms, 500);
  CHECK(!timer.ran(1s, 3999));
  CHECK(timer.ran(1s, 0));
}

TEST_CASE("strikes count for each item, not for its batch") {
  suspects items;
  items.strike(0, 10, "a");
  items.strike(10, 20, "b");
  CHECK(items.most(5, 15) == 1);
  items.strike(18, 30, "c");
  CHECK(items.most(0, 18) == 1);
  CHECK(items.most(0, 19) == 2);
  CHECK(items.most(30, 40) == 0);
  CHECK(items.victims(19) == std::vector<std::string>{"b", "c"});
}

} // namespace
} // namespace troupe::actors::net
