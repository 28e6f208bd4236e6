#include <troupe/running_flow.hpp>

#include <condition_variable>
#include <mutex>

namespace troupe {

using detail::output;

class running_flow::state {
public:
  state(const options& opts, std::span<const output> outputs)
      : outputs_(outputs.begin(), outputs.end()), run_{opts, ends()},
        writing_(outputs.size(), true), thread_{[this] { run(); }} {}

  ~state() { cancel(); }

  void wait() {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [&] { return ended_; });
    if (error_) {
      std::rethrow_exception(error_);
    }
  }

  void cancel() { run_.call.call_off(std::make_exception_ptr(cancelled{})); }

  [[nodiscard]] std::vector<detail::node*> ends() const {
    std::vector<detail::node*> all;
    for (const output& each : outputs_) {
      if (std::ranges::count(all, each.end.get()) > 0) {
        detail::refuse_flow("start was given the same end twice");
      }
      all.push_back(each.end.get());
    }
    return all;
  }

private:
  void run() noexcept {
    std::exception_ptr error;
    try {
      run_.call.run([this] { pump_all(); });
    } catch (...) {
      error = std::current_exception();
    }
    const std::lock_guard lock{mutex_};
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      finish(i, error);
    }
    run_.release();
    error_ = std::move(error);
    ended_ = true;
    changed_.notify_all();
  }

  void pump_all() {
    std::vector<detail::passes::task> pumps;
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      pumps.emplace_back([this, i] {
        outputs_[i].pump(run_, *outputs_[i].end);
        const std::lock_guard lock{mutex_};
        finish(i, nullptr);
      });
    }
    run_.call.together(pumps);
  }

  /// Ends may share a channel, which the last of them closes.
  void finish(std::size_t index, const std::exception_ptr& error) noexcept {
    if (!writing_[index]) {
      return;
    }
    writing_[index] = false;
    for (std::size_t other = 0; other < outputs_.size(); ++other) {
      if (writing_[other] && outputs_[other].end->target == outputs_[index].end->target) {
        return;
      }
    }
    outputs_[index].end->finish(error);
  }

  std::vector<output> outputs_;
  detail::plan run_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<bool> writing_;
  bool ended_ = false;
  std::exception_ptr error_;

  detail::background thread_;
};

running_flow::running_flow(const options& opts, std::span<const output> outputs)
    : state_{std::make_unique<state>(opts, outputs)} {}

running_flow::running_flow(running_flow&&) noexcept = default;
running_flow& running_flow::operator=(running_flow&&) noexcept = default;
running_flow::~running_flow() = default;

void running_flow::wait() const {
  state_->wait();
}

void running_flow::cancel() const {
  state_->cancel();
}

std::string running_flow::dot() const {
  return detail::dot_of(state_->ends());
}

} // namespace troupe
