#pragma once

#include "policy/batch.hpp"
#include "policy/sizer.hpp"
#include "threads/verdict.hpp"

namespace troupe::actors {

/// Runs one worker's batches strip by strip, and sizes the strips.
class strip_loop {
public:
  strip_loop(job& work, const job_shape& shape, const settings& how, const verdict& stop);

  struct result {
    tally done;
    std::exception_ptr error;
    std::optional<count_t> failed_index;
    /// Items that were claimed and not started.
    span unstarted;
  };

  /// Runs until the batch is empty, an item throws or the job stops.
  result run(batch& items);
  /// Gives up the fold state, if there is one.
  std::unique_ptr<sealed_state> seal() { return runner_ ? runner_->seal() : nullptr; }

private:
  [[nodiscard]] count_t longest_strip(count_t batch_size) const noexcept;

  job& job_;
  job_shape shape_;
  count_t workers_;
  /// The function gets each batch whole.
  bool whole_;
  const verdict& stop_;
  sizer sizer_;
  std::unique_ptr<runner> runner_;
};

} // namespace troupe::actors
