#pragma once

// What bounds one exchange with a server, in either protocol.

#include "whois/query.hpp"

#include <algorithm>
#include <chrono>
#include <expected>
#include <stop_token>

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
using received = std::expected<Reply, answer>;

using lost_reply = std::unexpected<answer>;

[[nodiscard]] inline lost_reply no_reply(outcome ended, std::string reason) {
  return lost_reply{failed(ended, std::move(reason))};
}

[[nodiscard]] inline lost_reply too_late() {
  return no_reply(outcome::strange, "no whole reply in time");
}

[[nodiscard]] inline lost_reply too_long() {
  return no_reply(outcome::strange, "the reply is longer than 1 MiB");
}

} // namespace troupe::app::whois
