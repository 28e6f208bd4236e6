#pragma once

#include <troupe/detail/execute.hpp>
#include <troupe/detail/outlet.hpp>

namespace troupe::detail {

/// The sink of a stream: each strip becomes a piece.
template <class T>
struct stream_sink {
  static constexpr bool streamed = true;
  void ended() noexcept { results.end(); }

  class writer {
  public:
    explicit writer(stream_sink& sink) : results_{sink.results} {}

    template <class Fill>
    void write(count_t first, count_t size, const count_t& done, Fill fill) {
      if (!next_) {
        next_ = std::make_unique<piece_of<T>>();
      }
      auto* const made = static_cast<piece_of<T>*>(next_.get());
      made->clear();
      made->begin = first;
      made->results.reserve(static_cast<std::size_t>(size));
      const auto publish = [&] {
        made->end = first + done;
        next_ = results_.publish(std::move(next_));
      };
      try {
        fill(*made);
      } catch (...) {
        if (done > 0) {
          publish();
        }
        throw;
      }
      publish();
    }
    void rest() { results_.flush(); }

  private:
    outlet& results_;
    std::unique_ptr<piece> next_;
  };

  outlet& results;
};

/// The reading end of a running job, whatever its types.
class stream_reader {
public:
  explicit stream_reader(const options& opts) : options_{opts}, results_{opts.ordered} {}
  stream_reader(const stream_reader&) = delete;
  virtual ~stream_reader() = default;

  /// Waits for the next piece, and takes the one before it as delivered. Null at the end.
  /// Throws, once, whatever stopped the job.
  piece* next();
  /// Takes the last piece as delivered now.
  void acknowledge();
  /// Makes `stop` cancel the job too.
  void obey(const std::stop_token& stop);
  [[nodiscard]] const std::stop_token& token() const noexcept { return token_; }

protected:
  void start(actors::job& work);
  /// Ends the job, if it still runs, and waits for it.
  void leave() noexcept;

  options options_;
  outlet results_;

private:
  actors::outcome finish();

  std::optional<actors::running_job> running_;
  std::stop_token token_;
  std::optional<std::stop_callback<std::function<void()>>> obeyed_;
  outlet::pieces taken_;
  /// How many of `taken_` the reader has been given.
  std::size_t given_ = 0;
  /// The items of the last of those, until they are delivered.
  count_t in_hand_ = 0;
  /// Items delivered whose credit has not been returned.
  count_t owed_ = 0;
};

/// A job together with its reading end.
template <class Place, class Range, class Kernel>
class streamed_job final : public stream_reader {
  using sink = stream_sink<typename Kernel::result>;

public:
  streamed_job(const Place& where, Range&& inputs, Kernel kernel, const options& opts)
      : stream_reader{opts},
        job_{where, std::forward<Range>(inputs), std::move(kernel), sink_, options_} {
    start(job_);
  }
  ~streamed_job() override { leave(); }

private:
  sink sink_{results_};
  job_at<Place, Range, Kernel, sink> job_;
};

} // namespace troupe::detail
