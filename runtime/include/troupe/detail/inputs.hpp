#pragma once

// An input turns the caller's range into blocks, and a part of a block into a range of items.

#include <troupe/actors/job.hpp>
#include <troupe/detail/channels_under.hpp>
#include <troupe/detail/place.hpp>
#include <troupe/detail/range_items.hpp>
#include <troupe/detail/tries.hpp>

#include <span>

namespace troupe::detail {

using actors::count_t;

/// A random-access range of known size. Workers read it directly.
template <class Range>
class indexed_input {
public:
  using item = item_in_place<Range>;
  static constexpr actors::supply supply = actors::supply::indexed;

  explicit indexed_input(Range&& range)
      : range_(std::forward<Range>(range)), first_{std::ranges::begin(range_)},
        size_{static_cast<count_t>(std::ranges::distance(range_))} {}
  indexed_input(const indexed_input&) = delete;

  [[nodiscard]] std::optional<count_t> total() const noexcept { return size_; }
  std::shared_ptr<actors::block> allocate(count_t /*first*/, count_t /*size*/) { return nullptr; }
  bool fill(actors::block& /*items*/, const std::stop_token& /*stop*/) { return false; }

  auto slice(actors::block& /*items*/, count_t begin, count_t end) const {
    using distance = std::ranges::range_difference_t<Range>;
    const auto from = first_ + static_cast<distance>(begin);
    if constexpr (std::ranges::contiguous_range<Range>) {
      return std::span{std::to_address(from), static_cast<std::size_t>(end - begin)};
    } else {
      return std::ranges::subrange{from, first_ + static_cast<distance>(end)};
    }
  }

  void release(actors::block& /*items*/, count_t /*begin*/, count_t /*end*/) noexcept {}
  std::exception_ptr close(const std::vector<actors::span>& /*unstarted*/, bool /*early*/) {
    return nullptr;
  }

private:
  Range range_;
  std::ranges::iterator_t<Range> first_;
  count_t size_;
};

/// What all inputs share that store items in their blocks. Each item is destroyed once, by
/// `release`, as soon as it has been used.
template <class Slot>
class storing_input {
public:
  std::shared_ptr<actors::block> allocate(count_t first, count_t size) {
    return std::make_shared<storage>(first, size);
  }

  std::span<Slot> slice(actors::block& items, count_t begin, count_t end) const noexcept {
    return {slots(items) + (begin - items.first), static_cast<std::size_t>(end - begin)};
  }

  void release(actors::block& items, count_t begin, count_t end) noexcept {
    std::destroy_n(slots(items) + (begin - items.first), end - begin);
  }

  std::exception_ptr close(const std::vector<actors::span>& unstarted, bool /*early*/) {
    for (const actors::span& each : unstarted) {
      release(*each.items, each.begin, each.end);
    }
    return nullptr;
  }

protected:
  static Slot* slots(actors::block& items) noexcept { return static_cast<storage&>(items).data; }

private:
  struct storage : actors::block {
    storage(count_t first_item, count_t size)
        : block{first_item, size},
          data{std::allocator<Slot>{}.allocate(static_cast<std::size_t>(size))} {}
    ~storage() override {
      std::allocator<Slot>{}.deallocate(data, static_cast<std::size_t>(capacity));
    }
    Slot* data;
  };
};

/// Any other range. The source steps through it, and keeps each item or a reference to it.
template <class Range>
class stepped_input : public storing_input<slot_for<Range>> {
  using slot = slot_for<Range>;
  using iterator = std::ranges::iterator_t<Range>;

public:
  using item = std::conditional_t<stable<Range>, item_in_place<Range>, slot&&>;
  static constexpr actors::supply supply = actors::supply::stepped;

  explicit stepped_input(Range&& range) : range_(std::forward<Range>(range)) {}

  [[nodiscard]] std::optional<count_t> total() {
    if constexpr (std::ranges::sized_range<Range>) {
      return static_cast<count_t>(std::ranges::size(range_));
    } else if constexpr (requires { range_.size_hint(); }) {
      return range_.size_hint();
    } else {
      return std::nullopt;
    }
  }

  void open(const std::stop_token& stop) { channels_.open(stop); }

  bool fill(actors::block& items, const std::stop_token& stop) {
    try {
      return take(items, stop);
    } catch (...) { // A channel's error comes after its last item, so only once those are done.
      if (!channels_.failed_with(std::current_exception())) {
        throw;
      }
      failure_ = std::current_exception();
      return false;
    }
  }

  std::exception_ptr close(const std::vector<actors::span>& unstarted, bool early) {
    storing_input<slot>::close(unstarted, early);
    channels_.end(early);
    return early ? nullptr : failure_;
  }

  auto slice(actors::block& items, count_t begin, count_t end) const {
    const std::span<slot> kept = storing_input<slot>::slice(items, begin, end);
    if constexpr (stable<Range>) {
      return std::views::transform(kept, [](slot each) -> auto& { return each.get(); });
    } else {
      return kept;
    }
  }

private:
  /// Each item is published before the next step, which may block.
  bool take(actors::block& items, const std::stop_token& stop) {
    slot* const data = this->slots(items);
    const count_t capacity = items.capacity;
    iterator& at = step(stop);
    const auto end = std::ranges::end(range_);
    for (count_t size = 0; at != end; ++at) {
      detail::keep_item<Range>(data + size, at,
                               [&] { items.filled.store(++size, std::memory_order_release); });
      if (size == capacity || items.hurry.load(std::memory_order_relaxed) ||
          stop.stop_requested()) {
        return true;
      }
    }
    return false;
  }

  /// The iterator moves on only now that there is credit for its item.
  iterator& step(const std::stop_token& stop) {
    if (at_) {
      return ++*at_;
    }
    if constexpr (requires { range_.begin(stop); }) {
      return at_.emplace(range_.begin(stop));
    } else {
      return at_.emplace(std::ranges::begin(range_));
    }
  }

  Range range_;
  std::optional<iterator> at_;
  channels_under channels_{range_};
  std::exception_ptr failure_;
};

template <class Range>
struct input_choice {
  using type =
      std::conditional_t<std::ranges::random_access_range<Range> && std::ranges::sized_range<Range>,
                         indexed_input<Range>, stepped_input<Range>>;
};

/// `Range` is as a forwarding reference deduces it: an lvalue is referred to, an rvalue is kept.
template <class Range>
using input_for = typename input_choice<Range>::type;

/// The item as a function gets it. Across nodes it is const.
template <class Place, class Range>
using item_of =
    std::conditional_t<is_local<Place>, typename input_for<Range>::item, const value_in<Range>&>;

} // namespace troupe::detail
