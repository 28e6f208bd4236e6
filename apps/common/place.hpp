#pragma once

#include "common/flags.hpp"
#include "common/job.hpp"

#include <troupe/cluster.hpp>

namespace troupe::app {

/// The flags that say where an app's job runs.
class place_flags {
public:
  /// `of` gets the notes about nodes, and their lines in `--stats`. It must outlive this.
  void declare(flags& to, job& of);

  /// Whether the workers are in other processes.
  [[nodiscard]] bool is_remote() const { return !addresses_.empty() || local_nodes_ > 0; }

  /// For `chunk_options::shared`.
  [[nodiscard]] bool shares_files() const { return shares_files_; }

  /// Returns `work(place)`, where `place` is the first argument for the library's calls.
  template <class Work>
  auto visit(Work&& work) {
    const cluster* const nodes = reach();
    return nodes != nullptr ? work(*nodes) : work(local{});
  }

private:
  /// Connects on first use. Null if the job runs in this process.
  const cluster* reach();

  job* job_ = nullptr;
  std::vector<std::string> addresses_;
  std::int64_t local_nodes_ = 0;
  bool shares_files_ = false;
  std::string key_;
  std::optional<cluster> nodes_;
};

} // namespace troupe::app
