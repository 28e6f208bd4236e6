#pragma once

#include <cstdint>
#include <string>

namespace troupe::app::gen_text {

/// Made-up text in which the word of rank n is about n times rarer than the first.
struct zipf_text {
  static constexpr std::int64_t page_lines = 2048;

  /// The first `lines` lines of a page. They depend on nothing but the members and `number`.
  [[nodiscard]] std::string page(std::int64_t number, std::int64_t lines) const;

  std::int64_t words = 1'000'000;
  std::int64_t seed = 1;
};

} // namespace troupe::app::gen_text
