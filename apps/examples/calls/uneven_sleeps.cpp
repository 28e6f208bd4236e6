// Four workers sleep for different times, and each result prints as soon as it is there.

#include <troupe/troupe.hpp>

#include <iostream>
#include <thread>

int main() {
  const std::vector<int> milliseconds{400, 100, 300, 10};
  const auto sleep = [](int time) {
    std::this_thread::sleep_for(std::chrono::milliseconds{time});
    return time;
  };
  for (const int time : troupe::stream(milliseconds, sleep, {.workers = 4, .ordered = false})) {
    std::cout << "slept " << time << " ms" << std::endl;
  }
}
