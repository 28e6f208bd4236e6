// One input channel is split, joined, and read from two output channels.

#include <troupe/troupe.hpp>

#include <iostream>

struct multiples {
  int number;
  int twice;
  int thrice;
};

int main() {
  troupe::channel<int> numbers{64};
  troupe::channel<multiples> joined{64};
  troupe::channel<int> copies{troupe::unbounded};

  const auto source = troupe::from(numbers);
  const auto left = source.map([](int t) { return std::pair{t, t * 2}; });
  const auto right = source.map([](int t) { return std::pair{t, t * 3}; });
  const auto running = troupe::start(left.join(right).to(joined), source.to(copies));

  for (const int number : {1, 2, 3}) {
    numbers.push(number);
  }
  numbers.close(); // A join gives its rows once its input has ended.

  for (const multiples& row : joined) {
    std::cout << row.number << ' ' << row.twice << ' ' << row.thrice << '\n';
  }
  std::cout << "copies:";
  for (const int number : copies) {
    std::cout << ' ' << number;
  }
  std::cout << '\n';
  running.wait();
}
