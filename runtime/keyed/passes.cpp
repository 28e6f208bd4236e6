#include <troupe/detail/keyed/passes.hpp>
#include <troupe/for_each.hpp>

#include <algorithm>
#include <condition_variable>
#include <mutex>

namespace troupe::detail {
namespace {

void add_to(report& total, const report& part) {
  if (total.workers.empty() && !total.failed_index) {
    total = part;
    return;
  }
  total.done += part.done;
  total.failed_index = total.failed_index ? total.failed_index : part.failed_index;
  total.workers.resize(std::max(total.workers.size(), part.workers.size()));
  for (std::size_t i = 0; i < part.workers.size(); ++i) {
    total.workers[i].items += part.workers[i].items;
    total.workers[i].busy += part.workers[i].busy;
  }
}

} // namespace

/// Shows the progress of any number of jobs as that of one.
class joint_progress {
public:
  using callback = std::function<void(const progress&)>;

  callback add_job(const callback& show) {
    const std::lock_guard lock{mutex_};
    jobs_.emplace_back();
    return [this, &show, job = jobs_.size() - 1](const progress& now) {
      const std::lock_guard showing{mutex_};
      jobs_[job] = now;
      show(sum());
    };
  }

private:
  [[nodiscard]] progress sum() const {
    progress all{.total = 0};
    for (const progress& each : jobs_) {
      all.done += each.done;
      all.total = all.total && each.total ? std::optional{*all.total + *each.total} : std::nullopt;
    }
    return all;
  }

  std::mutex mutex_;
  std::vector<progress> jobs_;
};

struct passes::state {
  explicit state(options given) : opts{std::move(given)} {}

  /// Runs a task. A `cancelled` may be the echo of an error that is still on its way, and so
  /// gives way to any other.
  void guard(const task& work) noexcept {
    try {
      work();
    } catch (const cancelled&) {
      keep(echo);
    } catch (...) {
      keep(error);
    }
  }

  void keep(std::exception_ptr& first) noexcept {
    {
      const std::lock_guard lock{mutex};
      first = first ? first : std::current_exception();
    }
    stop.request_stop();
  }

  void join_helpers() {
    for (;;) {
      std::unique_lock lock{mutex};
      const std::vector<background> running = std::exchange(helpers, {});
      lock.unlock();
      if (running.empty()) {
        return;
      }
    }
  }

  const options opts;
  const actors::clock::time_point start = actors::clock::now();
  std::stop_source stop;
  std::atomic<bool> watching{false};
  std::atomic<bool> timing{false};
  joint_progress shown;

  std::mutex mutex;
  std::exception_ptr error;
  std::exception_ptr echo;
  report total;
  std::vector<background> helpers;

  std::optional<std::stop_callback<task>> on_callers_stop;
};

passes::passes(const options& opts) : state_{std::make_unique<state>(opts)} {
  settle(opts, {});
  state_->on_callers_stop.emplace(opts.stop,
                                  [this] { call_off(std::make_exception_ptr(cancelled{})); });
}

passes::~passes() {
  state_->on_callers_stop.reset();
}

void passes::run(const task& body) {
  state& self = *state_;
  self.guard(body);
  const bool finished = self.stop.request_stop();
  self.join_helpers();
  if (self.opts.report != nullptr) {
    *self.opts.report = self.total;
  }
  if (!finished) {
    const std::lock_guard lock{self.mutex};
    std::rethrow_exception(self.error  ? self.error
                           : self.echo ? self.echo
                                       : std::make_exception_ptr(cancelled{}));
  }
}

void passes::together(std::span<const task> tasks) {
  watch_jobs();
  std::vector<background> others;
  others.reserve(tasks.size());
  state_->guard([&] {
    for (const task& each : tasks.subspan(1)) {
      others.emplace_back([&] { state_->guard(each); });
    }
    tasks.front()();
  });
  others.clear();
  if (state_->stop.stop_requested()) {
    throw cancelled{};
  }
}

void passes::beside(task work) {
  watch_jobs();
  const std::lock_guard lock{state_->mutex};
  state_->helpers.emplace_back([this, work = std::move(work)] { state_->guard(work); });
}

void passes::spread(std::size_t count, const std::function<void(std::size_t)>& work) {
  if (count <= 1) {
    std::ranges::for_each(std::views::iota(std::size_t{0}, count), work);
    return;
  }
  pass step{*this, pass_over::partitions};
  if (auto& workers = step.opts().workers) {
    workers = std::min(*workers, usable_cpus());
  }
  troupe::for_each(std::views::iota(std::size_t{0}, count), work, step.opts());
}

void passes::call_off(const std::exception_ptr& reason) {
  {
    const std::lock_guard lock{state_->mutex};
    if (state_->error || state_->stop.stop_requested()) {
      return;
    }
    state_->error = reason;
  }
  state_->stop.request_stop();
}

void passes::watch_jobs() noexcept {
  state_->watching = true;
}

void passes::keep_time() {
  if (!opts().timeout || state_->timing.exchange(true)) {
    return;
  }
  beside([this] {
    const seconds left = *opts().timeout - (actors::clock::now() - state_->start);
    std::mutex unshared;
    std::unique_lock lock{unshared};
    std::condition_variable_any{}.wait_for(lock, token(), std::min(left, seconds{1e9}),
                                           [] { return false; });
    call_off(std::make_exception_ptr(timed_out{}));
  });
}

const options& passes::opts() const noexcept {
  return state_->opts;
}

std::stop_token passes::token() const noexcept {
  return state_->stop.get_token();
}

pass::pass(passes& all, pass_over items) : all_{all} {
  passes::state& call = *all.state_;
  const options& given = call.opts;
  opts_ = {.workers = given.workers, .ordered = given.ordered, .stop = all.token()};
  if (opts_.stop.stop_requested()) {
    throw cancelled{};
  }
  if (given.timeout) {
    opts_.timeout = *given.timeout - (actors::clock::now() - call.start);
    if (*opts_.timeout <= seconds::zero()) {
      throw timed_out{};
    }
  }
  if (items != pass_over::partitions) {
    opts_.batch = given.batch;
    opts_.window = given.window;
    opts_.retries = given.retries;
  }
  if (items == pass_over::input) {
    opts_.report = given.report != nullptr ? &report_ : nullptr;
    opts_.on_progress = given.on_progress ? call.shown.add_job(given.on_progress) : nullptr;
  }
}

pass::~pass() {
  if (opts_.report != nullptr) {
    const std::lock_guard lock{all_.state_->mutex};
    add_to(all_.state_->total, report_);
  }
}

void pass::alarm::operator()() const noexcept {
  all->state_->stop.request_stop();
}

void pass::run(actors::job& work) {
  if (!all_.state_->watching) {
    run_job(work, opts_);
    return;
  }
  actors::running_job running{work, settle(opts_, work.shape())};
  const auto watched = watch(running.token());
  const actors::outcome result = running.wait();
  write_report(result, opts_);
  throw_if_stopped(result);
}

} // namespace troupe::detail
