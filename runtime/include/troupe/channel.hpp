#pragma once

#include <troupe/actors/run.hpp>
#include <troupe/detail/channel_input.hpp>

#include <limits>

namespace troupe {

/// The capacity of a channel whose `push` never waits.
inline constexpr std::int64_t unbounded = std::numeric_limits<std::int64_t>::max();

/// A first-in, first-out queue for any number of writers and readers, and an input for any call.
/// A job that ends early puts the items that it had not started back at the front; if it was the
/// last reading job, the channel closes. A channel must outlive its users.
template <class T>
class channel {
public:
  /// With a capacity of 0, each push waits for its pop.
  template <std::integral Count>
  explicit channel(Count capacity) : queue_{static_cast<std::int64_t>(capacity)} {}

  /// Waits for room. Returns false, leaving `item` as it was, if the channel closes or `stop`
  /// fires first.
  bool push(T&& item, const std::stop_token& stop = {}) { return put(item, &stop); }
  bool push(const T& item, const std::stop_token& stop = {}) { return put(item, &stop); }

  /// Never waits. An unbuffered channel has room only while a reader is waiting.
  bool try_push(T&& item) { return put(item, nullptr); }
  bool try_push(const T& item) { return put(item, nullptr); }

  /// Moves all items in, as many at a time as fit. Returns false where `push` would.
  bool push_all(std::span<T> items, const std::stop_token& stop = {}) {
    return queue_.put(items.data(), std::ssize(items), &stop) == std::ssize(items);
  }

  /// Moves in the first items, as many as fit without waiting, and returns their number.
  std::size_t try_push_some(std::span<T> items) {
    return static_cast<std::size_t>(queue_.put(items.data(), std::ssize(items), nullptr));
  }

  /// Waits for an item. Gives none once the channel is closed and empty, or if `stop` fires.
  /// Throws the error of a channel that has failed and is empty.
  std::optional<T> pop(const std::stop_token& stop = {}) { return take(&stop); }
  /// Never waits.
  std::optional<T> try_pop() { return take(nullptr); }

  /// Refuses further items. Readers still get those that are there.
  void close() noexcept { queue_.gate().close(nullptr); }
  /// Closes the channel, if it is open. Readers get `error` after the last item.
  void fail(std::exception_ptr error) noexcept { queue_.gate().close(std::move(error)); }

  /// Pops only when an item, or the end, is looked at.
  class iterator {
  public:
    using value_type = T;
    using difference_type = std::ptrdiff_t;
    /// A job that reads this range moves its items.
    static constexpr bool hands_over = true;

    iterator(channel& from, std::stop_token stop) : channel_{&from}, stop_{std::move(stop)} {}

    T& operator*() const { return *current(); }
    T* operator->() const { return std::addressof(**this); }
    iterator& operator++() {
      current().reset();
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return !current(); }

  private:
    /// An optional that can be assigned whether or not `T` can.
    struct slot : std::optional<T> {
      slot() = default;
      slot(slot&&) noexcept = default;
      slot& operator=(slot&& other) noexcept {
        other ? void(this->emplace(std::move(*other))) : this->reset();
        return *this;
      }
    };

    std::optional<T>& current() const {
      if (!item_) {
        channel_->take_into(item_, &stop_);
      }
      return item_;
    }

    channel* channel_;
    std::stop_token stop_;
    mutable slot item_;
  };

  /// When a job reads the channel through a view, that job's stop ends the range.
  iterator begin() { return {*this, actors::reader_stop()}; }
  [[nodiscard]] std::default_sentinel_t end() {
    detail::channels_under::show(queue_.gate());
    return {};
  }

private:
  friend class detail::channel_input<T>;

  template <class Item>
  bool put(Item& item, const std::stop_token* stop) {
    return queue_.put(std::addressof(item), 1, stop) == 1;
  }

  void take_into(std::optional<T>& item, const std::stop_token* stop) {
    std::exception_ptr failure;
    queue_.take(1, [&](T&& next) { item.emplace(std::move(next)); }, stop, failure);
    if (failure) {
      std::rethrow_exception(failure);
    }
  }

  std::optional<T> take(const std::stop_token* stop) {
    std::optional<T> item;
    take_into(item, stop);
    return item;
  }

  detail::channel_queue<T> queue_;
};

} // namespace troupe
