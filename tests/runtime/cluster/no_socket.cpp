// Part of a suite that does not link the cluster.

#include "runtime/samples.hpp"
#include "support/catch.hpp"

#include <troupe/map.hpp>

#include <filesystem>

namespace troupe::test {
namespace {

std::ptrdiff_t open_sockets() {
  return std::ranges::count_if(std::filesystem::directory_iterator{"/proc/self/fd"},
                               [](const auto& entry) { return entry.is_socket(); });
}

TEST_CASE("a program without the cluster opens no socket") {
  const auto inherited = open_sockets();
  CHECK(map(numbers(1000), identity, {.workers = 4}) == numbers(1000));
  CHECK(open_sockets() == inherited);
}

} // namespace
} // namespace troupe::test
