#include <troupe/troupe.hpp>

#include <iostream>

int main() {
  const std::vector<int> numbers{1, 2, 3, 4, 5};
  for (const int square : troupe::map(numbers, [](int x) { return x * x; })) {
    std::cout << square << '\n';
  }
}
