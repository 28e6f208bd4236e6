#pragma once

// A stable sample sort: splitters cut the rows into ranges, which a reducer tier sorts one by one.

#include <troupe/detail/keyed/reducers.hpp>
#include <troupe/detail/keyed/stable_sort.hpp>

namespace troupe::detail {

template <class T, class Less>
struct sort_reducer : with_function<Less> {
  using row = T;
  static constexpr bool may_stay = predictable<Less, const T&, const T&>;

  auto less() {
    return [this](const T& a, const T& b) -> bool { return std::invoke(this->fn, a, b); };
  }

  void reduce(pile<T>& rows, const std::stop_token& /*stop*/, pile<T>& out) {
    block<T> all{rows.size()};
    rows.drain([&](T&& each) { all.append([&] { return std::move(each); }); });
    if constexpr (ordered_by_text<T, std::remove_reference_t<Less>>) {
      sort_by_text(all, [&](T&& each) { out.push_back(std::move(each)); });
    } else {
      sort_block(all, less());
      out.append_block(std::move(all));
    }
  }
};

/// Rows that cut the others into ranges of about equal size. Dear rows are only referred to.
template <class T, class Less, bool ByText>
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

  /// For each row from `first` up to `last`, writes the number of splitters that it does not come
  /// before. Several searches run in step, so that none waits for its own loads.
  void classify(const std::vector<T>& rows, std::size_t first, std::size_t last,
                std::uint8_t* ranges) const {
    for (; last - first >= 8; first += 8) {
      classify_some(rows, first, ranges, std::make_index_sequence<8>{});
    }
    for (; first != last; ++first) {
      classify_some(rows, first, ranges, std::make_index_sequence<1>{});
    }
  }

private:
  using plain_cut = std::conditional_t<is_cheap<T>, T, std::reference_wrapper<const T>>;
  using cut = std::conditional_t<ByText, abbreviated<const T>, plain_cut>;

  template <std::size_t... Lane>
  void classify_some(const std::vector<T>& rows, std::size_t first, std::uint8_t* ranges,
                     std::index_sequence<Lane...> /*lanes*/) const {
    const cut sought[] = {cut(rows[first + Lane])...};
    std::size_t base[sizeof...(Lane)] = {};
    for (std::size_t count = cuts_.size() + 1; count > 1; count -= count / 2) {
      const std::size_t half = count / 2;
      const stored<cut>* const middle = &cuts_[half - 1];
      ((base[Lane] += half & (std::size_t{before(sought[Lane], middle[base[Lane]])} - 1)), ...);
    }
    ((ranges[first + Lane] = static_cast<std::uint8_t>(base[Lane])), ...);
  }

  [[nodiscard]] bool before(const cut& a, const cut& b) const {
    if constexpr (ByText) {
      return a < b;
    } else {
      return less_(a, b);
    }
  }

  std::vector<stored<cut>> cuts_;
  Less less_;
};

/// Deals rows out to ranges. Equal rows share one, and keep their order.
template <bool ByText, class T, class Less>
partitions<pile<T>> split_into_ranges(passes& call, std::vector<T> rows, Less less) {
  constexpr std::size_t least_rows = 2048;
  const std::size_t ranges = std::clamp<std::size_t>(rows.size() / least_rows, 1, partition_count);
  const splitters<T, Less, ByText> cuts{rows, ranges, less};
  // Each slice fills a block for every range, so they are no more than keep the workers busy.
  const std::size_t slices = std::min(ranges, static_cast<std::size_t>(2 * usable_cpus()));
  const auto start_of = [&](std::size_t slice) { return rows.size() * slice / slices; };
  static_assert(partition_bits <= 8);
  const block<std::uint8_t> range_of{rows.size()};
  call.spread(slices, [&](std::size_t slice) {
    cuts.classify(rows, start_of(slice), start_of(slice + 1), range_of.begin());
  });
  std::vector<partitions<pile<T>>> dealt(slices);
  call.spread(slices, [&](std::size_t slice) {
    for (std::size_t i = start_of(slice), end = start_of(slice + 1); i != end; ++i) {
      dealt[slice][range_of.begin()[i]].push_back(std::move(rows[i]));
    }
  });
  for (std::size_t slice = 1; slice < slices; ++slice) {
    dealt.front().merge(std::move(dealt[slice]));
  }
  return std::move(dealt.front());
}

template <class Place, class T, class Less>
std::vector<T> sort_rows(passes& call, const Place& where, std::vector<T> rows, Less& less) {
  sort_reducer<T, held<Place, Less>> reducer{{less}};
  auto ranges =
      split_into_ranges<ordered_by_text<T, Less>>(call, std::move(rows), reducer.less()).items();
  return reduce_partitions(call, where, std::move(ranges), reducer);
}

} // namespace troupe::detail
