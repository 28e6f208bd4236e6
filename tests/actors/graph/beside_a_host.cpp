// A program may have an actor system of its own, and feed troupe from its actors.

#include "runtime/samples.hpp"
#include "support/catch.hpp"

#include <troupe/channel.hpp>
#include <troupe/map.hpp>
#include <troupe/stream.hpp>

#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/event_based_actor.hpp>

namespace troupe::test {
namespace {

TEST_CASE("a host's actor feeds a stream through try_push, and calls map") {
  channel<int> in{100};
  auto results = stream(in, identity);
  {
    caf::actor_system_config config;
    caf::actor_system host{config};
    const auto feed = [&in](caf::event_based_actor* /*self*/, int count) {
      for (const int x : map(numbers(count), identity)) {
        in.try_push(x);
      }
      in.close();
    };
    host.spawn(feed, 100);
  }
  CHECK(read_all(results) == numbers(100));
  CHECK(map(numbers(100), identity) == numbers(100));
}

} // namespace
} // namespace troupe::test
