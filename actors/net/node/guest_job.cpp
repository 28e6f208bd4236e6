#include "net/node/guest_job.hpp"

#include "net/node/gate.hpp"

#include <ctime>

namespace troupe::actors {

std::string describe(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& known) {
    return known.what();
  } catch (...) {
    return "an exception that is not a std::exception";
  }
}

namespace net {
namespace {

/// A batch that takes this long was misjudged. Its unstarted items go back, for others to share.
constexpr duration overlong = milliseconds{50};

/// Good to a few milliseconds, and cheap enough to read after every strip.
duration coarse_time() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return std::chrono::seconds{now.tv_sec} + duration{now.tv_nsec};
}

} // namespace

class guest_job::guest_runner : public runner {
public:
  guest_runner(guest_job& of, const std::stop_token& stop)
      : job_{of}, stop_{stop},
        typed_{of.around_.make({of.opening_.body, stop, [this](std::string error) {
                                  return job_.ask(std::move(error), stop_);
                                }})} {}

  void run(block& items, count_t& next, count_t end) override {
    if (loaded_ == nullptr) {
      const count_t first = std::exchange(next, end); // No one item is at fault if this throws.
      load(static_cast<parcel&>(items));
      next = first;
    }
    try {
      run_strip(next, end);
    } catch (...) {
      reached_ = next;
      rest();
      throw;
    }
    reached_ = end;
    if (job_.opening_.head.count == 0 && coarse_time() > deadline_) {
      loaded_->dealt->withdraw();
    }
  }

  void rest() override {
    const std::unique_ptr<gate::pass> leaving = std::move(pass_);
    if (parcel* const ran = std::exchange(loaded_, nullptr)) {
      std::string results = typed_->unload();
      packet::check_size(results, "a batch of results");
      ran->results = std::move(results);
      ran->done = reached_ - ran->first;
    }
  }

  std::unique_ptr<sealed_state> seal() override {
    const clock::time_point start = clock::now();
    std::optional<std::string> bytes = typed_->seal();
    if (!bytes) {
      return nullptr;
    }
    packet::check_size(*bytes, "a worker's state");
    auto state = std::make_unique<encoded_state>();
    state->bytes = std::move(*bytes);
    state->cost = clock::now() - start;
    return state;
  }

private:
  void load(parcel& items) {
    auto pass =
        std::make_unique<gate::pass>(gate::shared(), items.strikes, *job_.around_.line, stop_);
    typed_->load(items.first, items.capacity, std::exchange(items.items, {}));
    pass_ = std::move(pass);
    loaded_ = &items;
    deadline_ = coarse_time() + overlong;
  }

  void run_strip(count_t& next, count_t end) {
    if (loaded_->strikes == 0) {
      typed_->run(next, end);
    }
    while (next < end) {
      pass_->announce({job_.opening_.head.lane, next});
      typed_->run(next, next + 1);
    }
  }

  guest_job& job_;
  std::stop_token stop_;
  std::unique_ptr<remote_runner> typed_;
  parcel* loaded_ = nullptr;
  std::unique_ptr<gate::pass> pass_;
  /// The first item of the parcel that has not run.
  count_t reached_ = 0;
  duration deadline_{};
};

std::unique_ptr<runner> guest_job::make_runner(const std::stop_token& stop) {
  return std::make_unique<guest_runner>(*this, stop);
}

void guest_job::tell(packet_header head, std::string body) const {
  head.lane = opening_.head.lane;
  around_.connection->send({head, std::move(body)});
}

bool guest_job::ask(std::string error, const std::stop_token& stop) {
  tell({packet_kind::question}, std::move(error));
  std::unique_lock lock{mutex_};
  answered_.wait(lock, stop, [&] { return answer_.has_value(); });
  return std::exchange(answer_, std::nullopt).value_or(false);
}

void guest_job::answer(bool yes) {
  const std::scoped_lock lock{mutex_};
  answer_ = yes;
  answered_.notify_all();
}

} // namespace net
} // namespace troupe::actors
