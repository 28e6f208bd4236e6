#include "policy/strip_loop.hpp"

namespace troupe::actors {
namespace {

using std::chrono::microseconds;

/// Strips between two readings of the clock.
constexpr int strips_a_reading = 32;

sizer strip_sizer(const job_shape& shape) {
  if (shape.takes_strips) {
    return {microseconds{20}, batch::largest};
  }
  // A stream pays for publishing each strip.
  return {microseconds{shape.streamed ? 10 : 1}, 256};
}

} // namespace

strip_loop::strip_loop(job& work, const job_shape& shape, const settings& how, const verdict& stop)
    : job_{work}, shape_{shape}, workers_{how.workers},
      whole_{shape.takes_strips && how.batch.has_value()}, stop_{stop}, sizer_{strip_sizer(shape)} {
}

count_t strip_loop::longest_strip(count_t batch_size) const noexcept {
  // A strip cannot be shared, so it is a small part of the job even if its items turn out dear.
  const count_t parts = shape_.takes_strips ? 64 : 1024;
  const bool sized = shape_.input == supply::indexed;
  return std::max<count_t>(
      sized ? shape_.total.value_or(0) / (parts * workers_) : batch_size * 16 / parts, 1);
}

strip_loop::result strip_loop::run(batch& items) {
  result ran;
  block& storage = *items.whole().items;
  const count_t longest = longest_strip(items.whole().size());
  const clock::time_point start = clock::now();
  clock::time_point read_at = start;
  count_t read_after = 0;
  batch::strip strip{.begin = 0, .end = 0, .left = items.whole().size()};
  count_t next = 0;
  const auto read_clock = [&] {
    const clock::time_point now = clock::now();
    sizer_.observe({ran.done.items - read_after, now - read_at});
    read_at = now;
    read_after = ran.done.items;
  };
  try {
    if (!runner_ && !stop_.stopped()) {
      runner_ = job_.make_runner(stop_.token());
    }
    for (int strips = 1; strip.left > 0 && !stop_.stopped(); ++strips) {
      strip = items.claim(whole_ ? strip.left : std::min(sizer_.size(), longest));
      next = strip.begin;
      if (strip.begin < strip.end) {
        runner_->run(storage, next, strip.end);
        ran.done.items += strip.end - strip.begin;
      }
      if (strips == strips_a_reading || (strips == 1 && read_after == 0)) {
        read_clock();
        strips = 1;
      }
    }
    if (runner_) {
      runner_->rest();
    }
  } catch (...) {
    ran.error = std::current_exception();
    if (next < strip.end) {
      ran.done.items += next - strip.begin;
      ran.failed_index = next;
      ran.unstarted = {items.whole().items, shape_.takes_strips ? strip.end : next + 1, strip.end};
    }
  }
  read_clock();
  ran.done.busy = read_at - start;
  return ran;
}

} // namespace troupe::actors
