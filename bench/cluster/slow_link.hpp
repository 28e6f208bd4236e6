#pragma once

#include <chrono>
#include <string>
#include <thread>

namespace bench {

/// A relay on loopback that holds every byte back for a time, in each direction.
class slow_link {
public:
  /// `target` is `127.0.0.1:PORT`.
  slow_link(const std::string& target, std::chrono::microseconds delay);

  [[nodiscard]] const std::string& address() const { return address_; }

private:
  std::string address_;
  std::jthread relay_;
};

} // namespace bench
