// Results go back into the flow until a condition holds: here, until a Collatz walk reaches 1.

#include <troupe/troupe.hpp>

#include <iostream>

struct walk {
  long start;
  long at;
  int steps;
};

int main() {
  troupe::channel<walk> going{troupe::unbounded}; // A cycle needs an unbounded channel.
  troupe::channel<walk> arrived{64};

  const auto stepped = troupe::from(going).map(
      [](walk w) { return walk{w.start, w.at % 2 == 0 ? w.at / 2 : 3 * w.at + 1, w.steps + 1}; });
  const auto running =
      troupe::start(stepped.filter([](const walk& w) { return w.at != 1; }).to(going),
                    stepped.filter([](const walk& w) { return w.at == 1; }).to(arrived));

  constexpr long walks = 1000;
  for (long start = 1; start <= walks; ++start) {
    going.push({start, start, 0});
  }
  walk longest{};
  for (long done = 0; done < walks; ++done) {
    const walk next = arrived.pop().value();
    longest = next.steps > longest.steps ? next : longest;
  }
  going.close();
  running.wait();
  std::cout << longest.start << " takes " << longest.steps << " steps\n";
}
