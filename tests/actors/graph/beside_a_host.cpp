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
    host.spawn([&in] {
      for (const int x : map(numbers(100), identity)) {
        in.try_push(x);
      }
      in.close();
    });
  }
  CHECK(read_all(results) == numbers(100));
  CHECK(map(numbers(100), identity) == numbers(100));
}

} // namespace
} // namespace troupe::test
