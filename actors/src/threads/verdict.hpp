#pragma once

#include <troupe/actors/run.hpp>
#include <troupe/actors/sync.hpp>

#include <thread>

namespace troupe::actors {

/// The first reason for a job to stop. Any thread may give one.
class verdict {
public:
  /// Records the reason, and only then tells the job's functions to stop, so that nothing
  /// they throw in answer can come first. Returns whether this call stopped the job.
  bool stop(ending how, const std::exception_ptr& error = nullptr,
            std::optional<count_t> index = std::nullopt);

  [[nodiscard]] bool stopped() const noexcept { return how() != ending::finished; }
  [[nodiscard]] ending how() const noexcept { return how_.load(std::memory_order_relaxed); }
  [[nodiscard]] const std::stop_token& token() const noexcept { return token_; }
  /// Moves the reason into `result`, once nobody can give another.
  void hand_over(outcome& result);

private:
  std::atomic<ending> how_{ending::finished};
  spin_lock lock_;
  std::exception_ptr error_;
  std::optional<count_t> index_;
  std::thread::id stopper_;
  std::stop_source source_;
  std::stop_token token_ = source_.get_token();
};

} // namespace troupe::actors
