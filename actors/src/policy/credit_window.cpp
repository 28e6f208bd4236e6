#include "policy/credit_window.hpp"

namespace troupe::actors {
namespace {

/// Small enough to stay in the cache between the source, a worker and the reader.
constexpr count_t largest_block = 16'384;
/// An iterator slower than this can afford a message for each item.
constexpr duration slow_step = std::chrono::microseconds{20};
/// Results that may wait for the reader, or for a slow item before them, for each worker.
constexpr count_t least_parked = 32;

} // namespace

credit_window::credit_window(const job_shape& shape, const settings& how)
    : shape_{shape}, workers_{how.workers}, batch_{how.batch}, window_{how.window},
      applies_{applies(shape, how)}, reading_{batch_time, largest_block},
      working_{how.batch_time.value_or(batch_time), largest_block} {}

bool credit_window::applies(const job_shape& shape, const settings& how) noexcept {
  return shape.input != supply::indexed || shape.streamed || how.window.has_value();
}

count_t credit_window::room() const noexcept {
  const bool indexed = shape_.input == supply::indexed;
  if (!applies_) {
    return shape_.total.value_or(0) - taken_;
  }
  // A slow input counts like slow work: that keeps few of its items, however large, in memory.
  count_t size = indexed ? working_.size() : std::min(reading_.size(), working_.size());
  if (window_) {
    size = std::clamp<count_t>(*window_ / (2 * workers_), 1, size);
  }
  size = batch_.value_or(size);

  const count_t ahead = window_.value_or(2 * workers_ * size);
  const count_t window = window_.value_or(ahead + std::max(ahead, least_parked * workers_));
  const count_t free = std::min(ahead - (taken_ - finished_), window - (taken_ - delivered_));
  if (indexed) {
    size = std::min(size, shape_.total.value_or(0) - taken_);
  }
  if (batch_) {
    return free >= size ? size : 0;
  }
  if (shape_.input == supply::stepped && reading_.fitting(slow_step) == 1) {
    size = 1;
  }
  return std::clamp<count_t>(free, 0, size);
}

void credit_window::take(const tally& read) noexcept {
  taken_ += read.items;
  reading_.observe(read);
}

void credit_window::finish(const tally& done) noexcept {
  finished_ += done.items;
  working_.observe(done);
}

} // namespace troupe::actors
