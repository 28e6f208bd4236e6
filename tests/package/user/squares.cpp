#include <troupe/troupe.hpp>

int main() {
  const auto squares = troupe::map(std::vector{1, 2, 3}, [](int x) { return x * x; });
  return squares == std::vector{1, 4, 9} ? 0 : 1;
}
