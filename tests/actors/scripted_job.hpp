#pragma once

#include <troupe/actors/job.hpp>

#include <algorithm>
#include <stdexcept>

namespace troupe::test {

/// A job of `shape.total` items that only notes what is done to it. For one thread.
class scripted_job final : public actors::job {
  using count_t = actors::count_t;

public:
  explicit scripted_job(const actors::job_shape& shape)
      : runs(static_cast<std::size_t>(shape.total.value_or(0))), shape_{shape} {}

  [[nodiscard]] actors::job_shape shape() const override { return shape_; }
  void open(const std::stop_token& /*stop*/) override {}
  std::shared_ptr<actors::block> allocate(count_t first, count_t capacity) override {
    return std::make_shared<actors::block>(first, capacity);
  }
  bool fill(actors::block& items, const std::stop_token& /*stop*/) override {
    items.filled = std::min(items.capacity, std::ssize(runs) - items.first);
    taken += items.filled;
    return taken < std::ssize(runs);
  }
  std::unique_ptr<actors::runner> make_runner(const std::stop_token& /*stop*/) override {
    return std::make_unique<runner>(*this);
  }
  void ended() noexcept override { ++endings; }
  std::exception_ptr close(const std::vector<actors::span>& unstarted, bool /*early*/) override {
    for (const actors::span& each : unstarted) {
      returned += each.size();
    }
    return nullptr;
  }

  count_t bad_item = -1;
  /// How often each item was started.
  std::vector<int> runs;
  count_t longest_strip = 0;
  count_t taken = 0;
  count_t returned = 0;
  count_t merged = 0;
  int endings = 0;

private:
  struct state final : actors::sealed_state {
    explicit state(scripted_job& of) : job{of} {}
    void merge() override { job.merged += items; }
    scripted_job& job;
    count_t items = 0;
  };

  struct runner final : actors::runner {
    explicit runner(scripted_job& of) : job{of}, folded{of} {}
    void run(actors::block& /*items*/, count_t& next, count_t end) override {
      job.longest_strip = std::max(job.longest_strip, end - next);
      for (; next < end; ++next, ++folded.items) {
        ++job.runs.begin()[next];
        if (next == job.bad_item) {
          throw std::runtime_error{"bad item"};
        }
      }
    }
    std::unique_ptr<actors::sealed_state> seal() override {
      auto sealed = std::make_unique<state>(folded);
      folded.items = 0;
      return sealed;
    }
    scripted_job& job;
    state folded;
  };

  actors::job_shape shape_;
};

} // namespace troupe::test
