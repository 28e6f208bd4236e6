// Times the library beside oneTBB and OpenMP. Arguments pick rows by a part of their name.

#include "library/rows.hpp"

#include <numeric>
#include <thread>

namespace bench {

void row(std::string_view work, int rounds, std::vector<contender> contenders) {
  if (!wanted(work)) {
    return;
  }
  for (contender& each : contenders) {
    each.run = [run = std::move(each.run)] {
      std::this_thread::sleep_for(std::chrono::milliseconds{15});
      return run();
    };
  }
  print_row(work, race(contenders, rounds));
}

[[gnu::noinline]] std::uint64_t spin(std::uint64_t x, std::int64_t steps) {
  for (std::int64_t step = 0; step < steps; ++step) {
    x = trivial(x + 1);
  }
  return x;
}

std::int64_t steps_a_microsecond() {
  constexpr std::int64_t sample = 5'000'000;
  static const double time = race({timed("", [] { keep(spin(1, sample)); })}, 5).front().seconds;
  return static_cast<std::int64_t>(1e-6 * sample / time);
}

std::vector<std::uint64_t> numbers(std::size_t count) {
  std::vector<std::uint64_t> all(count);
  std::ranges::iota(all, 0);
  return all;
}

} // namespace bench

int main(int argc, char** argv) {
  bench::pick_rows({argv + 1, argv + argc});
  bench::loop_rows();
  bench::corner_rows();
  bench::stream_rows();
  bench::blocking_rows();
  bench::compiling_rows();
}
