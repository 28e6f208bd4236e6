#pragma once

#include <troupe/chunks.hpp>
#include <troupe/errors.hpp>

#include <stop_token>
#include <string>

namespace troupe::app::whois {

/// All of a file, or of standard input for "-". Throws `cancelled` after `stop`.
[[nodiscard]] inline std::string whole_file(const std::string& path, const std::stop_token& stop) {
  constexpr std::int64_t largest = std::int64_t{64} << 20;
  std::string bytes{chunks{path}.head(largest + 1, stop).text()};
  if (stop.stop_requested()) {
    throw cancelled{};
  }
  if (std::ssize(bytes) > largest) {
    throw std::runtime_error{(path == "-" ? "standard input" : path) + " is larger than 64 MiB"};
  }
  return bytes;
}

} // namespace troupe::app::whois
