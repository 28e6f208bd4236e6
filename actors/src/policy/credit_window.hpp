#pragma once

#include "policy/sizer.hpp"

namespace troupe::actors {

/// Decides how many items the source may take next. The window covers items that are queued,
/// running, or finished but not yet delivered.
class credit_window {
public:
  credit_window(const job_shape& shape, const settings& how);

  /// Whether a job needs credit at all. One that buffers nothing does not.
  [[nodiscard]] static bool applies(const job_shape& shape, const settings& how) noexcept;

  /// The size of the next block, or 0 to wait for credit.
  [[nodiscard]] count_t room() const noexcept;
  [[nodiscard]] count_t taken() const noexcept { return taken_; }

  /// Workers on nodes hold this many batches between them. A fixed window stays as it is.
  void widen(count_t batches) noexcept {
    workers_ = window_ ? workers_ : std::max(workers_, batches);
  }
  /// Items were taken from the input, in that much time.
  void take(const tally& read) noexcept;
  void finish(const tally& done) noexcept;
  void deliver(count_t items) noexcept { delivered_ += items; }

private:
  job_shape shape_;
  count_t workers_;
  std::optional<count_t> batch_;
  std::optional<count_t> window_;
  bool applies_;
  sizer reading_;
  sizer working_;
  count_t taken_ = 0;
  count_t finished_ = 0;
  count_t delivered_ = 0;
};

} // namespace troupe::actors
