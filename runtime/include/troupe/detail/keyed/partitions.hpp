#pragma once

// Rows split by the hash of their key, so that each partition can be reduced on its own.

#include <troupe/detail/keyed/pile.hpp>

namespace troupe::detail {

inline constexpr int partition_bits = 8;
inline constexpr std::size_t partition_count = std::size_t{1} << partition_bits;

/// One pile of rows for each partition.
template <class Row>
class partitions {
public:
  partitions() = default;
  partitions(partitions&&) noexcept = default;
  partitions& operator=(partitions&&) noexcept = default;

  [[nodiscard]] pile<Row>& operator[](std::size_t index) noexcept { return piles_[index]; }

  /// Adds an entry to its key's partition. That takes the top bits of the hash, and tables the
  /// bottom ones.
  template <class Probe, class Value>
  void add(std::uint64_t hash, Probe&& probe, Value&& value) {
    piles_[hash >> (64 - partition_bits)].append([&] {
      return Row{decltype(Row::key)(std::forward<Probe>(probe)), std::forward<Value>(value)};
    });
  }

  void merge(partitions&& other) {
    for (std::size_t i = 0; i < partition_count; ++i) {
      piles_[i].splice(std::move(other[i]));
    }
  }

  /// The partitions that have rows, in order, as the items of a reducer tier.
  [[nodiscard]] std::vector<parcel<pile<Row>>> items() && {
    std::vector<parcel<pile<Row>>> result;
    result.reserve(partition_count);
    for (auto& rows : piles_) {
      if (!rows.empty()) {
        result.push_back({std::move(rows)});
      }
    }
    return result;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    for (auto& rows : piles_) {
      archive(rows);
    }
  }

private:
  std::vector<pile<Row>> piles_ = std::vector<pile<Row>>(partition_count);
};

/// The same partition of two inputs.
template <class Left, class Right>
struct two_sides {
  pile<Left> left;
  pile<Right> right;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(left, right);
  }
};

/// The partitions that have rows on either side, as the items of a reducer tier.
template <class Left, class Right>
[[nodiscard]] auto pair_up(partitions<Left>& left, partitions<Right>& right) {
  std::vector<parcel<two_sides<Left, Right>>> result;
  for (std::size_t i = 0; i < partition_count; ++i) {
    if (!left[i].empty() || !right[i].empty()) {
      result.push_back({{std::move(left[i]), std::move(right[i])}});
    }
  }
  return result;
}

/// How many keys a reducer makes room for. Rows may share keys, so it is not all of them.
[[nodiscard]] inline std::size_t expected_keys(std::size_t rows) noexcept {
  return std::min<std::size_t>(rows, 1 << 16);
}

} // namespace troupe::detail
