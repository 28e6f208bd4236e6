// A libFuzzer target: every vector kernel must read any text as the general parser does.

#include "brc/head/survey.hpp"
#include "reading.hpp"

#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace troupe::app::brc;
  if (size < 1) {
    return 0;
  }
  const unsigned choices = data[0];
  const std::string_view text{reinterpret_cast<const char*>(data) + 1, size - 1};
  wishes asked;
  if ((choices & 1) != 0) {
    asked.delimiter = ";,\t "[choices >> 1 & 3];
  }
  if ((choices & 8) != 0) {
    asked.decimal_mark = (choices & 16) != 0 ? ',' : '.';
  }
  const std::array<std::string, 2> picks[] = {{"1", "2"}, {"2", "1"}, {"2", "3"}, {"a", "b"}};
  if ((choices & 32) != 0) {
    asked.columns = picks[choices >> 6];
  }
  const auto found = survey_head(text, true, asked);
  // The kernels leave the last rows to the general parser, so blank lines take their place.
  const auto padded = std::string{text} + std::string(128, '\n');
  if (found.refusal.empty() && !troupe::test::dissenting_kernel(padded, found.format).empty()) {
    std::abort();
  }
  return 0;
}
