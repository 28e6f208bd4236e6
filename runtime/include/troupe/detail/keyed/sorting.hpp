#pragma once

// A stable sample sort: splitters cut the rows into ranges, which a reducer tier sorts one by one.

#include <troupe/detail/keyed/reducers.hpp>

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

/// Sorts a few cheap rows by insertion.
template <class T, class Less>
void sort_few(T* first, T* last, Less& less) {
  for (T* next = first; next != last; ++next) {
    const T row = *next;
    T* hole = next;
    for (; hole != first && less(row, hole[-1]); --hole) {
      *hole = hole[-1];
    }
    *hole = row;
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
  sort_few(first, last, less);
}

template <class T, class Less>
struct sort_reducer : with_function<Less> {
  using row = T;

  auto less() {
    return [this](const T& a, const T& b) -> bool { return std::invoke(this->fn, a, b); };
  }

  void reduce(pile<T>& rows, const std::stop_token& /*stop*/, pile<T>& out) {
    block<T> all{rows.size()};
    rows.drain([&](T&& each) { all.append([&] { return std::move(each); }); });
    auto before = less();
    if constexpr (is_cheap<T> && std::is_copy_assignable_v<T>) {
      const block<T> scratch{all.size()};
      sort_cheap(all.begin(), all.end(), scratch.begin(), before, 64);
    } else {
      std::stable_sort(all.begin(), all.end(), before);
    }
    out.append_block(std::move(all));
  }
};

/// Rows that cut the others into ranges of about equal size. Dear rows are only referred to.
template <class T, class Less>
class splitters {
public:
  splitters(const std::vector<T>& rows, std::size_t ranges, Less less) : less_{less} {
    constexpr std::size_t oversampling = 8;
    std::vector<std::size_t> sample(ranges > 1 ? ranges * oversampling : 0);
    for (std::size_t i = 0; i < sample.size(); ++i) {
      sample[i] = mix(i) % rows.size();
    }
    std::stable_sort(sample.begin(), sample.end(),
                     [&](std::size_t a, std::size_t b) { return less(rows[a], rows[b]); });
    for (std::size_t i = oversampling; i < sample.size(); i += oversampling) {
      cuts_.emplace_back(rows[sample[i]]);
    }
  }

  /// The number of splitters that `row` does not come before.
  [[nodiscard]] std::size_t range_of(const T& row) const {
    std::size_t base = 0;
    for (std::size_t count = cuts_.size() + 1; count > 1; count -= count / 2) {
      const std::size_t half = count / 2;
      base += half & (static_cast<std::size_t>(less_(row, cuts_[base + half - 1])) - 1);
    }
    return base;
  }

private:
  std::vector<std::conditional_t<is_cheap<T>, T, std::reference_wrapper<const T>>> cuts_;
  Less less_;
};

/// Deals rows out to ranges. Equal rows share one, and keep their order.
template <class T, class Less>
partitions<pile<T>> split_into_ranges(passes& call, std::vector<T> rows, Less less) {
  constexpr std::size_t least_rows = 2048;
  const std::size_t ranges = std::clamp<std::size_t>(rows.size() / least_rows, 1, partition_count);
  const splitters cuts{rows, ranges, less};
  // Each slice fills a block for every range, so they are no more than keep the workers busy.
  const std::size_t slices = std::min(ranges, static_cast<std::size_t>(2 * usable_cpus()));
  const auto for_each_row = [&](auto visit) {
    call.spread(slices, [&](std::size_t slice) {
      const std::size_t end = rows.size() * (slice + 1) / slices;
      for (std::size_t i = rows.size() * slice / slices; i < end; ++i) {
        visit(slice, i);
      }
    });
  };
  std::vector<std::uint16_t> range_of(rows.size());
  for_each_row([&](std::size_t /*slice*/, std::size_t i) {
    range_of[i] = static_cast<std::uint16_t>(cuts.range_of(rows[i]));
  });
  std::vector<partitions<pile<T>>> dealt(slices);
  for_each_row([&](std::size_t slice, std::size_t i) {
    dealt[slice][range_of[i]].push_back(std::move(rows[i]));
  });
  for (std::size_t slice = 1; slice < slices; ++slice) {
    dealt.front().merge(std::move(dealt[slice]));
  }
  return std::move(dealt.front());
}

template <class Place, class T, class Less>
std::vector<T> sort_rows(passes& call, const Place& where, std::vector<T> rows, Less& less) {
  sort_reducer<T, held<Place, Less>> reducer{{less}};
  auto ranges = split_into_ranges(call, std::move(rows), reducer.less()).items();
  return reduce_partitions(call, where, std::move(ranges), reducer);
}

} // namespace troupe::detail
