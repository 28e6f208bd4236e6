#pragma once

#include <troupe/detail/channel_gate.hpp>
#include <troupe/detail/stored.hpp>

#include <algorithm>

namespace troupe::detail {

/// A channel's items. Writers append to an inbox; readers work through an outbox, and swap the
/// two when it is empty. So the two sides meet once a batch, not once an item.
template <class T>
class channel_queue {
  using count_t = actors::count_t;
  using hold = actors::hold;

public:
  explicit channel_queue(count_t capacity) : gate_{capacity} {}
  ~channel_queue() {
    const hold reading{gate_.readers}; // The other side may be on its way out of a call.
    const hold writing{gate_.writers};
  }

  channel_gate& gate() noexcept { return gate_; }
  [[nodiscard]] const channel_gate& gate() const noexcept { return gate_; }

  /// Moves items in, or copies const ones, and returns how many. Without `stop` it never waits.
  template <class Item>
  count_t put(Item* items, count_t size, const std::stop_token* stop) {
    count_t sent = 0;
    while (sent < size && (stop == nullptr || !stop->stop_requested())) {
      hold writing{gate_.writers};
      if (gate_.refusing.load(std::memory_order_relaxed)) {
        break;
      }
      const bool unheard = gate_.unbuffered && stop == nullptr && gate_.waiting_readers == 0;
      const count_t fit = unheard ? 0 : gate_.room(size - sent);
      if (fit == 0) {
        writing.release();
        if (stop == nullptr) {
          break;
        }
        gate_.await_room(*stop);
        continue;
      }
      for (count_t i = 0; i < fit; ++i) {
        inbox_.push_back(std::move(items[sent + i]));
        channel_gate::add(gate_.pushed, 1);
      }
      const count_t number = gate_.pushed.load(std::memory_order_relaxed);
      const bool offered = gate_.unbuffered && stop != nullptr;
      gate_.item_came.ring(writing, fit);
      if (offered && !was_taken(number, items[sent], *stop)) {
        break;
      }
      sent += fit;
    }
    return sent;
  }

  /// Calls `receive(T&&)` on up to `most` items, and returns false if there were none. Without
  /// `stop` it never waits. At the channel's end it sets `failure` to its error, if it has one.
  template <class Receive>
  bool take(count_t most, Receive receive, const std::stop_token* stop,
            std::exception_ptr& failure) {
    if (stop != nullptr && stop->stop_requested()) {
      return false;
    }
    for (;;) {
      hold reading{gate_.readers};
      if (outbox_.empty()) {
        const hold writing{gate_.writers};
        outbox_.swap(inbox_);
        if (outbox_.empty() && gate_.closed) {
          failure = gate_.failure;
          return false;
        }
      }
      if (!outbox_.empty()) {
        const count_t taken = std::min(most, std::ssize(outbox_) - head_);
        for (count_t i = 0; i < taken; ++i) {
          receive(std::move(unwrap(outbox_.begin()[head_])));
          ++head_;
          channel_gate::add(gate_.popped, 1);
        }
        drop_spent_outbox();
        gate_.item_went.ring(reading, gate_.unbuffered ? actors::bell::everyone : taken);
        return true;
      }
      reading.release();
      if (stop == nullptr || stop->stop_requested()) {
        return false;
      }
      gate_.await_item(*stop);
    }
  }

  /// Puts items in front of all others, whatever the capacity.
  void put_back(std::vector<stored<T>> items) {
    const count_t returned = std::ssize(items);
    const hold reading{gate_.readers};
    for (; head_ < std::ssize(outbox_); ++head_) {
      items.push_back(std::move(outbox_.begin()[head_]));
    }
    outbox_.swap(items);
    head_ = 0;
    hold writing{gate_.writers};
    channel_gate::add(gate_.pushed, returned);
    gate_.item_came.ring(writing);
  }

private:
  /// Waits for the pop of an unbuffered push. If none comes, the item goes back to its owner.
  template <class Item>
  bool was_taken(count_t number, Item& owner, const std::stop_token& stop) {
    gate_.await_popped(number, stop);
    hold reading{gate_.readers};
    if (gate_.popped.load(std::memory_order_relaxed) >= number) {
      return true;
    }
    hold writing{gate_.writers};
    std::vector<stored<T>>& box = inbox_.empty() ? outbox_ : inbox_;
    if constexpr (!std::is_const_v<Item>) {
      std::destroy_at(std::addressof(owner)); // An item need not be assignable.
      std::construct_at(std::addressof(owner), std::move(box.back()));
    }
    box.pop_back();
    channel_gate::add(gate_.pushed, -1);
    writing.release();
    drop_spent_outbox();
    gate_.item_went.ring(reading);
    return false;
  }

  void drop_spent_outbox() noexcept {
    if (head_ < std::ssize(outbox_)) {
      return;
    }
    if (outbox_.capacity() * sizeof(stored<T>) > kept_bytes) {
      std::vector<stored<T>>{}.swap(outbox_);
    }
    outbox_.clear();
    head_ = 0;
  }

  /// The memory of a larger burst is given back.
  static constexpr std::size_t kept_bytes = 1 << 20;

  channel_gate gate_;
  alignas(64) std::vector<stored<T>> inbox_;
  alignas(64) std::vector<stored<T>> outbox_;
  count_t head_ = 0;
};

} // namespace troupe::detail
