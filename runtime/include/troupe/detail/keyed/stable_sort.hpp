#pragma once

// Sorting one block of rows, on one thread.

#include <troupe/detail/keyed/block.hpp>

#include <bit>
#include <functional>

namespace troupe::detail {

/// Moves the rows that satisfy `goes_left` to the front, in order, without a branch on the answer.
template <class T, class Predicate>
T* partition_stably(T* first, T* last, T* scratch, Predicate goes_left) {
  T* left = first;
  T* right = scratch;
  for (; first != last; ++first) {
    const T row = *first;
    const bool is_left = goes_left(row);
    std::construct_at(left, row);
    std::construct_at(right, row);
    left += is_left;
    right += !is_left;
  }
  std::uninitialized_copy(scratch, right, left);
  return left;
}

/// Sorts a few cheap rows by swapping neighbours, without a branch on their order.
template <class T, class Less>
void sort_few(T* rows, std::ptrdiff_t size, Less& less) {
  for (std::ptrdiff_t round = 0; round < size; ++round) {
    for (std::ptrdiff_t i = round % 2; i + 1 < size; i += 2) {
      const bool swapped = less(rows[i + 1], rows[i]);
      const T low = rows[i + swapped];
      const T high = rows[i + !swapped];
      rows[i] = low;
      rows[i + 1] = high;
    }
  }
}

/// A quicksort that mispredicts little. It gives up on rows whose pivots keep being bad.
template <class T, class Less>
void sort_cheap(T* first, T* last, T* scratch, Less& less, int tries) {
  while (last - first > 12) {
    if (tries-- == 0) {
      std::stable_sort(first, last, less);
      return;
    }
    const std::ptrdiff_t quarter = (last - first) / 4;
    const auto [low, high] = std::minmax(first[quarter], first[3 * quarter], less);
    const T pivot = std::clamp(first[2 * quarter], low, high, less);
    T* middle =
        partition_stably(first, last, scratch, [&](const T& row) { return less(row, pivot); });
    if (middle == first) {
      middle =
          partition_stably(first, last, scratch, [&](const T& row) { return !less(pivot, row); });
    } else {
      sort_cheap(first, middle, scratch, less, tries);
    }
    first = middle;
  }
  sort_few(first, last - first, less);
}

template <class Row>
inline constexpr bool starts_with_text =
    std::same_as<Row, std::string> || std::same_as<Row, std::string_view>;
template <class First, class... Rest>
inline constexpr bool starts_with_text<std::tuple<First, Rest...>> = starts_with_text<First>;
template <class First, class Second>
inline constexpr bool starts_with_text<std::pair<First, Second>> = starts_with_text<First>;

/// Rows that come in the order of some text of theirs, whose first bytes mostly decide.
template <class Row, class Less>
concept ordered_by_text = starts_with_text<Row> &&
                          (std::same_as<Less, std::less<>> || std::same_as<Less, std::less<Row>> ||
                           std::same_as<Less, std::ranges::less>);

template <class Row>
std::string_view leading_text(const Row& row) noexcept {
  if constexpr (is_tuple<Row>) {
    return leading_text(std::get<0>(row));
  } else {
    return row;
  }
}

/// Stands for a row that is ordered by text: eight bytes of that, as a number.
template <class Row>
struct abbreviated {
  /// All rows that it is compared with have the same first `skipped` bytes.
  explicit abbreviated(Row& whole, std::size_t skipped = 0)
      : prefix{std::byteswap(short_text::pack(leading_text(whole).substr(skipped, 8)).low)},
        row{&whole} {}

  bool operator<(const abbreviated& other) const {
    if (prefix == other.prefix) [[unlikely]] {
      return *row < *other.row;
    }
    return prefix < other.prefix;
  }

  std::uint64_t prefix;
  Row* row;
};

template <class T, class Less>
void sort_block(block<T>& rows, Less less) {
  if constexpr (is_cheap<T> && std::is_copy_assignable_v<T>) {
    const block<T> scratch{rows.size()};
    sort_cheap(rows.begin(), rows.end(), scratch.begin(), less, 64);
  } else {
    std::stable_sort(rows.begin(), rows.end(), less);
  }
}

/// Hands the rows to `take` in order, as rvalues. There is at least one.
template <class T, class Take>
void sort_by_text(block<T>& rows, Take take) {
  std::string_view common = leading_text(*rows.begin());
  for (const T& row : rows) {
    const std::string_view text = leading_text(row);
    common = {common.begin(), std::ranges::mismatch(common, text).in1};
  }
  block<abbreviated<T>> order{rows.size()};
  for (T& row : rows) {
    order.append([&] { return abbreviated<T>{row, common.size()}; });
  }
  sort_block(order, std::less{});
  for (const abbreviated<T>& each : order) {
    take(std::move(*each.row));
  }
}

} // namespace troupe::detail
