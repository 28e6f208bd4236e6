#pragma once

#include <stdexcept>

namespace troupe {

/// Thrown by a call whose `stop` token fired.
class cancelled : public std::runtime_error {
public:
  cancelled() : std::runtime_error{"cancelled"} {}
};

/// Thrown by a call that outlasted its `timeout`.
class timed_out : public std::runtime_error {
public:
  timed_out() : std::runtime_error{"timed out"} {}
};

} // namespace troupe
