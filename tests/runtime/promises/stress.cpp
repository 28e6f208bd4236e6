// Random calls, inputs, options, throws and cancels. TROUPE_STRESS_SECONDS makes it run longer.

#include "runtime/samples.hpp"
#include "support/catch.hpp"

#include <troupe/aggregate.hpp>
#include <troupe/channel.hpp>
#include <troupe/map.hpp>
#include <troupe/stream.hpp>

#include <random>
#include <thread>

namespace troupe::test {
namespace {

/// One random job, and what its function saw.
class trial {
public:
  explicit trial(unsigned seed) : random_{seed} {
    opts_.stop = source_.get_token();
    opts_.report = &report_;
    if (one_in(2)) {
      opts_.workers = 1 + below(one_in(8) ? 40 : 4);
    }
    if (one_in(4)) {
      opts_.batch = 1 + size_ / 50 + below(9);
    }
    if (one_in(4)) {
      opts_.window = opts_.batch.value_or(1) + size_ / 50 + below(100);
    }
    if (one_in(8)) {
      opts_.on_progress = [](const progress&) {};
    }
  }

  void run() {
    std::optional<int> thrown;
    bool was_cancelled = false;
    try {
      thrown = boom_from([&] { feed(); });
    } catch (const cancelled&) {
      was_cancelled = true;
    }
    REQUIRE(running_ == 0);
    REQUIRE(std::ranges::all_of(runs_, [](const std::atomic<int>& each) { return each <= 1; }));
    REQUIRE((!thrown || (thrown == throw_at_ && report_.failed_index == throw_at_)));
    REQUIRE((!was_cancelled || source_.stop_requested()));
    if (!thrown && !was_cancelled && !left_) {
      REQUIRE(throw_at_ < 0);
      REQUIRE(each_seen(runs_, 1));
      REQUIRE(report_.done == size_);
    }
  }

private:
  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
  bool one_in(int chances) { return below(chances) == 0; }
  int maybe_an_item() { return size_ > 0 && one_in(4) ? below(size_) : -1; }

  int work_on(int x) {
    ++running_;
    ++runs_.begin()[x];
    if (x % yield_every_ == 0) {
      std::this_thread::yield();
    }
    if (x == cancel_at_) {
      source_.request_stop();
    }
    --running_;
    return x == throw_at_ ? throw boom{x} : x;
  }

  void feed() {
    if (one_in(3)) {
      return call(numbers(size_));
    }
    if (one_in(2)) {
      return call(up_to(size_));
    }
    channel<int> in{size_ < 100 && one_in(2) ? 0 : 1 + size_ / 20 + below(100)};
    const std::jthread writer{[&] {
      for (int x = 0; x < size_ && in.push(x); ++x) {
      }
      in.close();
    }};
    call(in);
  }

  template <class Range>
  void call(Range&& input) {
    const auto fn = [this](int x) { return work_on(x); };
    if (one_in(3)) {
      const std::vector<int> results = map(input, fn, opts_);
      REQUIRE(results == numbers(size_));
    } else if (one_in(2)) {
      const auto step = [&](int64_t& sum, int x) { sum += fn(x); };
      const auto merge = [](int64_t& into, int64_t from) { into += from; };
      const int64_t sum = aggregate(input, [] { return int64_t{0}; }, step, merge, opts_);
      REQUIRE(sum == int64_t{size_} * (size_ - 1) / 2);
    } else {
      opts_.ordered = one_in(2);
      read(stream(input, fn, opts_));
    }
  }

  void read(result_stream<int> results) {
    const int leave_after = maybe_an_item();
    int count = 0;
    for (const int x : results) {
      if (opts_.ordered && x != count) {
        FAIL("result " << count << " is " << x);
      }
      if (count++ == leave_after) {
        left_ = true;
        return;
      }
    }
    REQUIRE(count == size_);
  }

  std::mt19937 random_;
  int size_ = below(1 << below(15));
  int throw_at_ = maybe_an_item();
  int cancel_at_ = maybe_an_item();
  int yield_every_ = 1 + size_ / (1 + below(8));
  sightings runs_ = sightings(static_cast<std::size_t>(size_));
  std::atomic<int> running_{0};
  std::stop_source source_;
  report report_;
  options opts_;
  bool left_ = false;
};

TEST_CASE("random jobs end in the serial result or the right error") {
  const char* longer = std::getenv("TROUPE_STRESS_SECONDS");
  const auto until = std::chrono::steady_clock::now() +
                     std::chrono::seconds{longer != nullptr ? std::stoi(longer) : 0};
  for (unsigned seed = 0; seed < 1000 || std::chrono::steady_clock::now() < until; ++seed) {
    CAPTURE(seed);
    trial{seed}.run();
  }
}

} // namespace
} // namespace troupe::test
