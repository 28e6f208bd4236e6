#include "common/job.hpp"

#include "common/console.hpp"
#include "common/progress.hpp"

#include <troupe/errors.hpp>
#include <troupe/interrupt.hpp>

#include <fmt/format.h>

#include <unistd.h>

namespace troupe::app {

namespace {

constexpr std::int64_t most_workers = 10'000;

/// A job that is over sooner shows no bar.
constexpr std::chrono::milliseconds bar_delay{200};

} // namespace

job::~job() {
  show_status({});
}

void job::declare(flags& to) {
  to.count({"-j,--workers", "N", "Work on this many items at once"}, workers_, 1, most_workers);
  to.toggle("--stats", "Print the time taken and each worker's share", stats_);
  to.toggle("-q,--quiet", "Print no progress bar and no notes", quiet_);
}

troupe::options job::start(std::string unit, std::optional<std::int64_t> total) {
  started_ = std::chrono::steady_clock::now();
  troupe::options made{.workers = workers(), .stop = on_interrupt(), .report = &report_};
  if (!quiet_ && is_capable_terminal(STDERR_FILENO)) {
    made.on_progress = [this, unit = std::move(unit), total](const progress& now) {
      if (taken() >= bar_delay) {
        show_status(progress_text(now.done, now.total ? now.total : total, unit, taken()));
      }
    };
  }
  return made;
}

void job::finish(std::initializer_list<amount> amounts) const {
  show_status({});
  if (on_interrupt().stop_requested()) {
    throw cancelled{};
  }
  if (!stats_) {
    return;
  }
  const double seconds = taken().count();
  auto text = fmt::format("time: {:.3f} s\n", seconds);
  for (const auto& [count, unit] : amounts) {
    text += fmt::format("{}: {} ({:.0f} a second)\n", unit, count,
                        static_cast<double>(count) / seconds);
  }
  int number = 0;
  for (const auto& worker : report_.workers) {
    text += fmt::format("worker {}: {} items, busy {:.3f} s\n", ++number, worker.items,
                        std::chrono::duration<double>{worker.busy}.count());
  }
  print_to_stderr(more_stats_ ? text + more_stats_() : text);
}

void job::note(std::string_view message) const {
  if (!quiet_) {
    say(message);
  }
}

std::optional<std::int64_t> job::workers() const {
  return workers_ > 0 ? std::optional{workers_} : std::nullopt;
}

std::chrono::duration<double> job::taken() const {
  return std::chrono::steady_clock::now() - started_;
}

} // namespace troupe::app
