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

  /// Takes all blocks out. None is empty.
  [[nodiscard]] std::vector<block<T>> take_blocks() {
    close();
    return std::exchange(closed_, {});
  }

  template <class Visit>
  void for_each(Visit&& visit) {
    visit_blocks([&](block<T>& rows) {
      for (T& row : rows) {
        visit(row);
      }
    });
  }

  /// Hands every row to `take`, as an rvalue, and frees each block as soon as it is read.
  template <class Take>
  void drain(Take&& take) {
    visit_blocks([&](block<T>& rows) {
      for (T& row : block<T>{std::move(rows)}) {
        take(std::move(row));
      }
    });
    closed_.clear();
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(closed_, open_);
  }

private:
  template <class Visit>
  void visit_blocks(Visit visit) {
    for (std::size_t i = 0; i <= closed_.size(); ++i) {
      visit(i < closed_.size() ? closed_[i] : open_);
    }
  }

  void close() {
    if (!open_.empty()) {
      closed_.push_back(std::move(open_));
    }
  }

  /// The first blocks are small, so that a job with few rows takes little memory.
  [[gnu::noinline]] void open_another() {
    const std::size_t wanted = std::max<std::size_t>(4, open_.capacity() * 8);
    const bool small = wanted < block<T>::pooled_rows / 2;
    close();
    open_ = block<T>{small ? wanted : block<T>::pooled_rows};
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
