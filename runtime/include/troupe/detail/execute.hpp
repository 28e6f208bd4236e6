#pragma once

// Every call is an input, a kernel and a sink, which `job_at` joins into a job for the graph.

#include <troupe/actors/run.hpp>
#include <troupe/detail/inputs.hpp>
#include <troupe/detail/kernels.hpp>
#include <troupe/errors.hpp>
#include <troupe/options.hpp>

namespace troupe::detail {

using actors::background;

/// Checks the options. The result refers to `opts`.
actors::settings settle(const options& opts, const actors::job_shape& shape);
/// Fills in the caller's report.
void write_report(const actors::outcome& result, const options& opts);
/// Throws whatever ended the job early.
void throw_if_stopped(const actors::outcome& result);
/// Runs a job to its end, reports, and throws whatever ended it early.
void run_job(actors::job& work, const options& opts);

/// A sink takes a job's results. Each worker makes a `writer` from it, whose `write` hands a
/// strip's kernel the place for them. This one takes none.
struct no_sink {
  static constexpr bool streamed = false;
  void ended() noexcept {}

  struct writer {
    explicit writer(no_sink& /*sink*/) {}
    template <class Fill>
    void write(count_t /*first*/, count_t /*size*/, const count_t& /*done*/, Fill fill) {
      fill(*this);
    }
    void rest() {}
  };
};

/// The source's half of a job, which is the same in every place.
template <class Range, class Kernel, class Sink>
class typed_job : public actors::job {
public:
  typed_job(Range&& range, Kernel kernel, Sink& sink)
      : input_{std::forward<Range>(range)}, kernel_{std::move(kernel)}, sink_{sink},
        total_{input_.total()} {}

  [[nodiscard]] actors::job_shape shape() const override {
    return {.input = input_for<Range>::supply,
            .total = total_,
            .streamed = Sink::streamed,
            .folds = !std::is_void_v<typename Kernel::state>,
            .takes_strips = Kernel::takes_strips};
  }
  void open([[maybe_unused]] const std::stop_token& stop) override {
    if constexpr (input_for<Range>::supply != actors::supply::indexed) {
      input_.open(stop);
    }
  }
  std::shared_ptr<actors::block> allocate(count_t first, count_t capacity) override {
    return input_.allocate(first, capacity);
  }
  bool fill(actors::block& items, const std::stop_token& stop) override {
    return input_.fill(items, stop);
  }
  void ended() noexcept override { sink_.ended(); }
  std::exception_ptr close(const std::vector<actors::span>& unstarted, bool early) override {
    return input_.close(unstarted, early);
  }

protected:
  /// A fold state on its way to the sink.
  template <class State>
  struct sealed final : actors::sealed_state {
    sealed(Sink& to, State&& folded) : sink{to}, state(std::move(folded)) {}
    void merge() override { sink.merge(std::move(state)); }
    Sink& sink;
    State state;
  };

  input_for<Range> input_;
  Kernel kernel_;
  Sink& sink_;
  std::optional<count_t> total_;
};

/// A job whose workers run in `Place`. The cluster's header has the other one.
template <class Place, class Range, class Kernel, class Sink>
class job_at;

template <class Range, class Kernel, class Sink>
class job_at<local, Range, Kernel, Sink> final : public typed_job<Range, Kernel, Sink> {
  using base = typed_job<Range, Kernel, Sink>;
  using state = typename Kernel::state;

public:
  job_at(local /*here*/, Range&& range, Kernel kernel, Sink& sink, const options& opts)
      : base{std::forward<Range>(range), std::move(kernel), sink},
        retries_{opts.retries.count > 0 ? &opts.retries : nullptr} {}

  [[nodiscard]] actors::job_shape shape() const override {
    static constinit std::atomic<float> cost{0};
    actors::job_shape made = base::shape();
    made.known_cost = Kernel::may_stay && std::ranges::sized_range<Range> ? &cost : nullptr;
    return made;
  }

  std::unique_ptr<actors::runner> make_runner(const std::stop_token& stop) override {
    return std::make_unique<runner>(*this, context{stop, retries_});
  }

private:
  class runner final : public actors::runner {
  public:
    runner(job_at& job, context given)
        : job_{job}, writer_{job.sink_}, hand_{job.kernel_, std::move(given)} {}

    void run(actors::block& items, count_t& next, count_t end) override {
      const count_t first = next;
      count_t done = 0;
      try {
        writer_.write(first, end - first, done, [&](auto& out) {
          hand_.run(job_.input_.slice(items, first, end), first, done, out);
        });
      } catch (...) {
        next = std::min(first + done, end - 1);
        job_.input_.release(items, first, Kernel::takes_strips ? end : next + 1);
        throw;
      }
      job_.input_.release(items, first, end);
      next = end;
    }

    void rest() override { writer_.rest(); }

    std::unique_ptr<actors::sealed_state> seal() override {
      if constexpr (!std::is_void_v<state>) {
        if (std::optional<state> folded = hand_.seal()) {
          return std::make_unique<typename base::template sealed<state>>(job_.sink_,
                                                                         std::move(*folded));
        }
      }
      return nullptr;
    }

  private:
    job_at& job_;
    typename Sink::writer writer_;
    typename Kernel::hand hand_;
    /// Keeps what two workers write off one cache line.
    [[maybe_unused]] char padding_[64];
  };

  const retry* retries_;
};

/// Runs a blocking call.
template <class Place, class Range, class Kernel, class Sink>
void execute(const Place& where, Range&& range, Kernel kernel, Sink& sink, const options& opts) {
  job_at<Place, Range, Kernel, Sink> job{where, std::forward<Range>(range), std::move(kernel), sink,
                                         opts};
  run_job(job, opts);
}

} // namespace troupe::detail
