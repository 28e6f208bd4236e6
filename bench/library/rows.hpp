#pragma once

#include "support/race.hpp"

#include <cstdint>

namespace bench {

/// Races the contenders and prints their row, if the command line asks for it. Each contender
/// starts after a pause, in which the threads of the one before it stop spinning.
void row(std::string_view work, int rounds, std::vector<contender> contenders);

/// A contender that is timed over `calls` calls in a row.
template <class Call>
contender repeated(std::string name, int calls, Call call) {
  return {std::move(name), [calls, call]() mutable {
            return seconds([&] {
                     for (int each = 0; each < calls; ++each) {
                       call();
                     }
                   }) /
                   calls;
          }};
}

/// About 1.4 ns of work.
inline constexpr auto trivial = [](std::uint64_t x) {
  x = (x ^ x >> 31) * 0x9e37'79b9'7f4a'7c15;
  return x ^ x >> 29;
};

/// Work of `steps` dependent steps, which `steps_a_microsecond` measures.
std::uint64_t spin(std::uint64_t x, std::int64_t steps);
std::int64_t steps_a_microsecond();

std::vector<std::uint64_t> numbers(std::size_t count);

void loop_rows();
void corner_rows();
void stream_rows();
void blocking_rows();
void compiling_rows();

} // namespace bench
