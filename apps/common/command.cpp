#include "common/command.hpp"

namespace troupe::app {

std::vector<listing>& listings() {
  static std::vector<listing> all{
      {{"gen", "Write test data", "troupe gen brc --rows 10M -o measurements.txt"}}};
  return all;
}

} // namespace troupe::app
