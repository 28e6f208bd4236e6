#pragma once

// What bounds one exchange with a server, in either protocol.

#include "whois/query.hpp"

#include <algorithm>
#include <chrono>
#include <stop_token>
#include <variant>

namespace troupe::app::whois {

/// In bytes.
inline constexpr std::size_t longest_reply = std::size_t{1} << 20;

struct deadline {
  std::chrono::steady_clock::time_point at;
  /// Ends the exchange at once.
  std::stop_token stop{};

  [[nodiscard]] static deadline in(std::chrono::duration<double> time, std::stop_token stop) {
    return {std::chrono::steady_clock::now() + std::chrono::ceil<std::chrono::milliseconds>(time),
            std::move(stop)};
  }

  /// 0 once it has passed.
  [[nodiscard]] int milliseconds_left() const {
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(at - std::chrono::steady_clock::now());
    return stop.stop_requested() ? 0 : static_cast<int>(std::max<std::int64_t>(left.count(), 0));
  }
};

/// A whole reply, or the failure that came in its place.
template <class Reply>
using received = std::variant<Reply, answer>;

[[nodiscard]] inline answer too_late() {
  return failed(outcome::strange, "no whole reply in time");
}

[[nodiscard]] inline answer too_long() {
  return failed(outcome::strange, "the reply is longer than 1 MiB");
}

} // namespace troupe::app::whois
