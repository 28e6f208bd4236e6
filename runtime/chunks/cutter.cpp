#include "cutter.hpp"

namespace troupe::detail {

origin cutter::from() const {
  return {name_, options_.breaks == "\r" ? '\r' : '\n', options_.shared};
}

std::size_t cutter::first_break(std::string_view text) const {
  const auto& breaks = options_.breaks;
  return breaks.size() == 1 ? text.find(breaks.front()) : text.find_first_of(breaks);
}

std::size_t cutter::last_break(std::string_view text) const {
  const auto& breaks = options_.breaks;
  return breaks.size() == 1 ? text.rfind(breaks.front()) : text.find_last_of(breaks);
}

void cutter::refuse_run(std::int64_t line, std::int64_t offset) const {
  const std::string kind = options_.breaks.contains(' ') ? "word" : "line";
  constexpr std::int64_t mebibyte = 1 << 20;
  const auto limit = options_.longest % mebibyte == 0
                         ? std::to_string(options_.longest / mebibyte) + " MiB"
                         : std::to_string(options_.longest) + " bytes";
  throw input_error{name_ + ':' + std::to_string(line) + ": the " + kind + " at byte " +
                    std::to_string(offset) + " is longer than " + limit};
}

} // namespace troupe::detail
