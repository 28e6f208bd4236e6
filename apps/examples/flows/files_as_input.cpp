// The inputs are file names, and the mapper reads the data: the mean of each city's readings.

#include <troupe/troupe.hpp>

#include <fstream>
#include <iostream>
#include <numeric>

int main(int argc, char** argv) {
  const auto read = [](const char* path, auto& emit) {
    std::ifstream file{path};
    std::string city;
    for (double reading = 0; file >> city >> reading;) {
      emit(city, reading);
    }
    if (!file.eof()) {
      throw std::runtime_error{std::string{"cannot read "} + path};
    }
  };
  const auto mean = [](const std::string& /*city*/, const std::vector<double>& readings) {
    return std::reduce(readings.begin(), readings.end()) / static_cast<double>(readings.size());
  };

  auto means =
      troupe::map_reduce<std::string, double>(std::span{argv + 1, argv + argc}, read, mean);
  std::ranges::sort(means);
  for (const auto& [city, reading] : means) {
    std::cout << city << ' ' << reading << '\n';
  }
}
