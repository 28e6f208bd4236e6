#include <troupe/detail/channel_gate.hpp>

#include <algorithm>
#include <stdexcept>
#include <thread>
#include <utility>

namespace troupe::detail {
namespace {

using actors::hold;

/// Waits once at `bell` if `blocked()` holds under `lock`. Returns whether it did.
template <class Blocked>
bool await(actors::spin_lock& lock, actors::bell& bell, const std::stop_token& stop,
           Blocked blocked) {
  const std::stop_callback wake{stop, [&] {
                                  hold held{lock};
                                  bell.ring(held);
                                }};
  hold held{lock};
  if (stop.stop_requested() || !blocked()) {
    return false;
  }
  bell.wait(held);
  return true;
}

} // namespace

channel_gate::channel_gate(count_t capacity)
    : unbuffered{capacity == 0}, limit{std::max<count_t>(capacity, 1)} {
  if (capacity < 0) {
    throw std::invalid_argument{"troupe: a channel's capacity must not be negative"};
  }
}

void channel_gate::close(std::exception_ptr error) noexcept {
  hold reading{readers};
  hold writing{writers};
  if (!closed) {
    closed = true;
    refusing = true;
    failure = std::move(error);
  }
  item_came.ring(writing);
  item_went.ring(reading);
}

void channel_gate::await_room(const std::stop_token& stop) {
  if (await(readers, item_went, stop, [&] { return size() >= limit && !refusing; }) &&
      stop.stop_requested()) {
    hold reading{readers}; // The ring may have been for room that this writer will not use.
    item_went.ring(reading, 1);
  }
}

void channel_gate::await_popped(count_t count, const std::stop_token& stop) {
  while (await(readers, item_went, stop, [&] { return popped < count && !refusing; })) {
  }
}

void channel_gate::await_item(const std::stop_token& stop) {
  ++waiting_readers;
  await(writers, item_came, stop, [&] { return size() <= 0 && !closed; });
  --waiting_readers;
}

bool channel_gate::linger(actors::clock::time_point start, count_t haul) const noexcept {
  using namespace std::chrono_literals;
  const auto in_time = [start] { return actors::clock::now() - start < 200us; };
  if (haul == 0 || !in_time()) {
    return false;
  }
  // Looking takes the writers' cache line from them, so let them get on first.
  for (const auto until = actors::clock::now() + 500ns; actors::clock::now() < until;) {
  }
  // A writer that was brisk, or had filled the channel, may be waiting for a CPU.
  int turns = haul > 1 ? 8 : static_cast<int>(haul >= limit);
  for (; turns > 0 && size() == 0 && in_time(); --turns) {
    std::this_thread::yield();
  }
  return size() > 0;
}

bool channel_gate::failed_with(const std::exception_ptr& error) noexcept {
  const hold writing{writers};
  return failure == error;
}

reading_job::reading_job(channel_gate& gate, const std::stop_token& stop) : gate_{gate} {
  hold reading{gate_.readers};
  ++gate_.jobs;
  reading.release();
  on_stop_.emplace(stop, on_stop{this});
}

void reading_job::leave(bool early) noexcept {
  hold reading{gate_.readers};
  if (!std::exchange(left_, true) && --gate_.jobs == 0 && early) {
    const hold writing{gate_.writers};
    gate_.refusing = true;
  }
  gate_.item_went.ring(reading);
}

void reading_job::end(bool early) noexcept {
  on_stop_.reset();
  leave(early);
  if (gate_.refusing) {
    gate_.close(nullptr);
  }
}

} // namespace troupe::detail
