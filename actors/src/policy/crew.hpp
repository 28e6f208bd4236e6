#pragma once

#include <troupe/actors/job.hpp>

namespace troupe::actors {

/// Decides which worker gets the next batch. Workers are numbered from 0 as they are added.
class crew {
public:
  /// A new worker, which is idle.
  void add();
  /// A worker is through with one batch, and from now on wants to hold `depth` at once.
  void finish(count_t worker, count_t depth);
  /// A worker takes no more batches.
  void resign(count_t worker);

  [[nodiscard]] bool has_idle() const noexcept { return !idle_.empty(); }
  /// Books a batch to the worker that was the last to become idle.
  count_t take_idle();
  /// Books a batch to the worker that holds the fewest, of those that want more.
  std::optional<count_t> take_busy();

  /// Both give workers to dismiss, each once: the idle, or those that resigned and hold nothing.
  std::vector<count_t> release_idle();
  std::vector<count_t> take_resigned();

  /// How many batches all workers want to hold.
  [[nodiscard]] count_t depth() const noexcept { return depth_; }

private:
  struct member {
    count_t holds = 0;
    /// 0 once it has resigned or been released.
    count_t depth = 0;
  };

  member& at(count_t worker) { return members_[static_cast<std::size_t>(worker)]; }
  void set_depth(member& of, count_t depth) noexcept;

  std::vector<member> members_;
  std::vector<count_t> idle_;
  std::vector<count_t> resigned_;
  count_t depth_ = 0;
};

} // namespace troupe::actors
