// Counts the words of a file, and prints them in alphabetical order.

#include <troupe/troupe.hpp>

#include <iterator>
#include <sstream>

std::vector<std::string> words_of(const std::string& line) {
  std::istringstream words{line};
  return {std::istream_iterator<std::string>{words}, {}};
}

int main(int argc, char** argv) {
  troupe::lines(argc > 1 ? argv[1] : "-")
      .flat_map(words_of)
      .map([](std::string word) { return std::pair{std::move(word), 1}; })
      .reduce_by_key(std::plus{})
      .sort()
      .write_lines("-");
}
