#pragma once

#include <troupe/detail/stream_reader.hpp>

namespace troupe {

/// The results of a running job, as an input range for one reader. Reading waits for the next
/// result, and rethrows the job's first exception after the results that came before it.
/// Dropping the stream ends the job and waits for the functions that are running.
template <class T>
class result_stream {
  using element = detail::stored<T>;

public:
  explicit result_stream(std::unique_ptr<detail::stream_reader> reader)
      : cursor_{std::make_unique<cursor>(std::move(reader))} {}

private:
  struct cursor {
    explicit cursor(std::unique_ptr<detail::stream_reader> from) : reader{std::move(from)} {}

    bool has_result() { return at != end || fetch(); }
    bool fetch() {
      while (detail::piece* next = reader->next()) {
        auto& results = static_cast<detail::piece_of<T>*>(next)->results;
        if (!results.empty()) {
          at = results.data();
          end = at + results.size();
          return true;
        }
      }
      return false;
    }

    element* at = nullptr;
    element* end = nullptr;
    std::unique_ptr<detail::stream_reader> reader;
  };

public:
  /// Stepping never waits: only looking at a result, or for the end, does.
  class iterator {
  public:
    using value_type = T;
    using difference_type = std::ptrdiff_t;
    /// A job that reads this range moves its items.
    static constexpr bool hands_over = true;

    iterator() = default;
    explicit iterator(cursor* results) : cursor_{results} {}

    T& operator*() const {
      cursor_->has_result();
      return detail::unwrap(*cursor_->at);
    }
    T* operator->() const { return std::addressof(**this); }
    iterator& operator++() {
      if (cursor_->has_result() && ++cursor_->at == cursor_->end) {
        cursor_->reader->acknowledge();
      }
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return !cursor_->has_result(); }

  private:
    cursor* cursor_ = nullptr;
  };

  /// Goes on from the first result that no iterator has stepped past.
  iterator begin() {
    cursor_->reader->obey(actors::reader_stop());
    return iterator{cursor_.get()};
  }
  [[nodiscard]] std::default_sentinel_t end() const noexcept { return {}; }

  /// Waits for the next neighbouring results, which last until the next read. Empty at the end.
  std::span<element> next_piece() {
    cursor_->has_result();
    return {std::exchange(cursor_->at, cursor_->end), cursor_->end};
  }

  /// Fires when the job stops early, for any reason.
  [[nodiscard]] const std::stop_token& token() const noexcept { return cursor_->reader->token(); }

private:
  std::unique_ptr<cursor> cursor_;
};

namespace detail {

template <class Place, class Range, class Kernel>
result_stream<typename Kernel::result> open_stream(const Place& where, Range&& inputs,
                                                   Kernel kernel, const options& opts) {
  return result_stream<typename Kernel::result>{
      std::make_unique<streamed_job<Place, Range, Kernel>>(where, std::forward<Range>(inputs),
                                                           std::move(kernel), opts)};
}

/// A stream whose `fn(item, results)` appends any number of results to a vector.
template <class Out, place Place, std::ranges::input_range Range, class Function>
result_stream<Out> emit_stream(const Place& where, Range&& inputs, Function fn,
                               const options& opts = {}) {
  using kernel =
      item_kernel<Function, item_of<Place, Range>, yield::many, Out, std::vector<stored<Out>>&>;
  return open_stream(where, std::forward<Range>(inputs), kernel{std::move(fn)}, opts);
}

} // namespace detail

/// Starts applying `fn` to the inputs and returns at once. The results come in input order, or
/// as they finish if `opts.ordered` is false. The window bounds memory, so the input may be
/// endless. The stream keeps `fn` and an rvalue input; an lvalue input must outlive it.
template <place Place, std::ranges::input_range Range,
          returns_a_value_for<detail::item_of<Place, Range>> Function>
[[nodiscard]] auto stream(const Place& where, Range&& inputs, Function fn,
                          const options& opts = {}) {
  using kernel = detail::map_kernel<Function, detail::item_of<Place, Range>>;
  return detail::open_stream(where, std::forward<Range>(inputs), kernel{std::move(fn)}, opts);
}

template <std::ranges::input_range Range,
          returns_a_value_for<detail::item_of<local, Range>> Function>
[[nodiscard]] auto stream(Range&& inputs, Function fn, const options& opts = {}) {
  return troupe::stream(local{}, std::forward<Range>(inputs), std::move(fn), opts);
}

/// Like `stream`, but an exception from `fn` stops nothing: each input gets an `outcome`.
template <place Place, std::ranges::input_range Range,
          accepts<detail::item_of<Place, Range>> Function>
[[nodiscard]] auto try_stream(const Place& where, Range&& inputs, Function fn,
                              const options& opts = {}) {
  using kernel = detail::try_kernel<Function, detail::item_of<Place, Range>>;
  return detail::open_stream(where, std::forward<Range>(inputs), kernel{std::move(fn)}, opts);
}

template <std::ranges::input_range Range, accepts<detail::item_of<local, Range>> Function>
[[nodiscard]] auto try_stream(Range&& inputs, Function fn, const options& opts = {}) {
  return troupe::try_stream(local{}, std::forward<Range>(inputs), std::move(fn), opts);
}

} // namespace troupe
