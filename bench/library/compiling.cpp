// How long the first example takes to compile.

#include "library/rows.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <stdexcept>

namespace bench {
namespace {

contender compiling(std::string name, std::string_view file) {
  const std::string command = fmt::format("'{0}' -std=c++23 -O2 -I'{1}/runtime/include' "
                                          "-I'{1}/actors/include' -c '{1}/{2}' -o /dev/null",
                                          TROUPE_COMPILER, TROUPE_SOURCE, file);
  return timed(std::move(name), [command] {
    if (std::system(command.c_str()) != 0) {
      throw std::runtime_error{"failed: " + command};
    }
  });
}

} // namespace

void compiling_rows() {
  row("compiling the first example", 5,
      {compiling("troupe", "apps/examples/calls/first_map.cpp"),
       compiling("oneTBB", "bench/library/first_map_twin.cpp")});
}

} // namespace bench
