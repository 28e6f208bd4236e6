#pragma once

#include <stop_token>

namespace troupe::actors {

/// While one lives, `reader_stop()` gives its token on this thread.
class reading_for {
public:
  explicit reading_for(const std::stop_token& stop) noexcept;
  reading_for(const reading_for&) = delete;
  reading_for& operator=(const reading_for&) = delete;
  ~reading_for();
};

} // namespace troupe::actors
