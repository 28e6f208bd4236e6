#pragma once

#include "common/flags.hpp"

#include <troupe/aggregate.hpp>

namespace troupe::app {

/// The flags that say where an app's job runs.
class place_flags {
public:
  void declare(flags& to);

  /// Whether the workers are in other processes.
  [[nodiscard]] bool is_remote() const { return false; }

  /// For `chunk_options::shared`.
  [[nodiscard]] bool shares_files() const { return false; }

  /// Returns `work(place)`, where `place` is the first argument for the library's calls.
  template <class Work>
  auto visit(Work&& work) {
    return work(local{});
  }
};

} // namespace troupe::app
