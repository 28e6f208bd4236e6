// The first example, written with oneTBB.

#include <tbb/parallel_for.h>

#include <iostream>
#include <vector>

int main() {
  const std::vector<int> numbers{1, 2, 3, 4, 5};
  std::vector<int> squares(numbers.size());
  tbb::parallel_for(std::size_t{0}, numbers.size(),
                    [&](std::size_t at) { squares[at] = numbers[at] * numbers[at]; });
  for (const int square : squares) {
    std::cout << square << '\n';
  }
}
