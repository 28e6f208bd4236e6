#pragma once

#include <unistd.h>

#include <utility>

namespace troupe::app::whois {

/// Owns a file descriptor, or the -1 of a call that failed.
class descriptor {
public:
  explicit descriptor(int number) : number_{number} {}
  descriptor(descriptor&& other) noexcept : number_{std::exchange(other.number_, -1)} {}

  ~descriptor() {
    if (number_ >= 0) {
      close(number_);
    }
  }

  [[nodiscard]] int get() const { return number_; }

private:
  int number_;
};

} // namespace troupe::app::whois
