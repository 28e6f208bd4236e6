#pragma once

#include <stop_token>

namespace troupe {

/// A token that fires at the first Ctrl-C (SIGINT), for `options::stop`. A second Ctrl-C ends
/// the process. The first call installs the signal handler; later ones give the same token.
[[nodiscard]] std::stop_token on_interrupt();

} // namespace troupe
