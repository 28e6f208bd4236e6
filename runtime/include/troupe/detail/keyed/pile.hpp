#pragma once

#include <troupe/detail/keyed/block.hpp>

#include <vector>

namespace troupe::detail {

/// Any number of rows, in order, as a list of blocks. No row moves when it grows or is joined.
template <class T>
class pile {
public:
  pile() = default;
  pile(pile&&) noexcept = default;
  pile& operator=(pile&&) noexcept = default;

  [[nodiscard]] bool empty() const noexcept { return open_.empty() && closed_.empty(); }

  [[nodiscard]] std::size_t size() const noexcept {
    std::size_t rows = open_.size();
    for (const auto& each : closed_) {
      rows += each.size();
    }
    return rows;
  }

  /// Appends what `make` returns.
  template <class Make>
  void append(Make&& make) {
    if (open_.full()) [[unlikely]] {
      open_another();
    }
    open_.append(make);
  }

  template <class Row>
  void push_back(Row&& row) {
    append([&]() -> T { return std::forward<Row>(row); });
  }

  void append_block(block<T>&& rows) {
    close();
    open_ = std::move(rows);
  }

  /// Appends all rows of `other`, by taking its blocks.
  void splice(pile&& other) {
    if (empty()) {
      *this = std::move(other);
    } else if (!other.empty()) {
      close();
      for (auto& each : other.closed_) {
        closed_.push_back(std::move(each));
      }
      other.closed_.clear();
      open_ = std::move(other.open_);
    }
  }

  template <class Visit>
  void for_each(Visit&& visit) const {
    for (std::size_t i = 0; i <= closed_.size(); ++i) {
      for (T& row : i < closed_.size() ? closed_[i] : open_) {
        visit(row);
      }
    }
  }

  /// Hands over every block, and frees each as soon as it is read.
  template <class Take>
  void drain_blocks(Take&& take) {
    for (std::size_t i = 0; i <= closed_.size(); ++i) {
      take(block<T>{std::move(i < closed_.size() ? closed_[i] : open_)});
    }
    closed_.clear();
  }

  /// Hands every row to `take`, as an rvalue.
  template <class Take>
  void drain(Take&& take) {
    drain_blocks([&](const block<T>& rows) {
      for (T& row : rows) {
        take(std::move(row));
      }
    });
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(closed_, open_);
  }

private:
  void close() {
    if (!open_.empty()) {
      closed_.push_back(std::move(open_));
    }
  }

  [[gnu::noinline]] void open_another() {
    append_block(block<T>{block<T>::capacity_after(open_.capacity())});
  }

  block<T> open_;
  std::vector<block<T>> closed_;
};

/// An item that its function may empty, also on a node, where items are const. That is safe there,
/// because the driver keeps its own copy for a re-run.
template <class T>
struct parcel {
  mutable T content;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(content);
  }
};

} // namespace troupe::detail
