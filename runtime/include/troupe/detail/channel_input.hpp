#pragma once

#include <troupe/detail/channel_queue.hpp>
#include <troupe/detail/inputs.hpp>

namespace troupe {

template <class T>
class channel;

namespace detail {

/// A channel as a job's input. The source takes all that is there in one step.
template <class T>
class channel_input : public storing_input<T> {
public:
  using item = T&&;
  static constexpr actors::supply supply = actors::supply::queued;

  explicit channel_input(channel<T>& from) : queue_{from.queue_} {}

  [[nodiscard]] std::optional<count_t> total() const noexcept { return std::nullopt; }

  void open(const std::stop_token& stop) { reading_.emplace(queue_.gate(), stop); }

  bool fill(actors::block& items, const std::stop_token& stop) {
    T* const data = this->slots(items);
    count_t size = 0;
    const auto receive = [&](T&& each) {
      std::construct_at(data + size, std::move(each));
      items.filled.store(++size, std::memory_order_release);
    };
    if (!queue_.take(items.capacity, receive, &stop, failure_)) {
      return false;
    }
    // Brisk writers fill the block with more than the channel holds at once.
    const actors::clock::time_point start = actors::clock::now();
    std::exception_ptr not_yet;
    for (count_t before = 0; size < items.capacity && queue_.gate().linger(start, size - before);) {
      before = size;
      queue_.take(items.capacity - size, receive, nullptr, not_yet);
    }
    return true;
  }

  /// The channel's error comes after its last item, so only once those are done.
  std::exception_ptr close(const std::vector<actors::span>& unstarted, bool early) {
    std::vector<stored<T>> returned;
    for (const actors::span& part : unstarted) {
      for (T& each : this->slice(*part.items, part.begin, part.end)) {
        returned.push_back(std::move(each));
      }
    }
    storing_input<T>::close(unstarted, early);
    queue_.put_back(std::move(returned));
    reading_->end(early);
    return early ? nullptr : failure_;
  }

private:
  channel_queue<T>& queue_;
  std::exception_ptr failure_;
  std::optional<reading_job> reading_;
};

template <class T>
struct input_choice<channel<T>&> {
  using type = channel_input<T>;
};

} // namespace detail
} // namespace troupe
