#pragma once

// Rows split up so that each partition can be reduced on its own.

#include <troupe/detail/keyed/bucket.hpp>

namespace troupe::detail {

inline constexpr int partition_bits = 8;
inline constexpr std::size_t partition_count = std::size_t{1} << partition_bits;

/// A `Part`, which is a pile or a bucket, for each partition.
template <class Part>
class partitions {
public:
  partitions() = default;
  partitions(partitions&&) noexcept = default;
  partitions& operator=(partitions&&) noexcept = default;

  [[nodiscard]] Part& operator[](std::size_t index) noexcept { return parts_[index]; }

  /// Partitions take the top bits of a hash, and tables the bottom ones.
  [[nodiscard]] Part& of(std::uint64_t hash) noexcept {
    return parts_[hash >> (64 - partition_bits)];
  }

  void merge(partitions&& other) {
    for (std::size_t i = 0; i < partition_count; ++i) {
      if (!other[i].empty()) {
        parts_[i].splice(std::move(other[i]));
      }
    }
  }

  /// The partitions that have rows, in order, as the items of a reducer tier.
  [[nodiscard]] std::vector<parcel<Part>> items() && {
    std::vector<parcel<Part>> result;
    result.reserve(partition_count);
    for (Part& rows : parts_) {
      if (!rows.empty()) {
        result.push_back({std::move(rows)});
      }
    }
    return result;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    for (Part& rows : parts_) {
      archive(rows);
    }
  }

private:
  std::vector<Part> parts_ = std::vector<Part>(partition_count);
};

/// The same partition of two inputs.
template <class Left, class Right>
struct two_sides {
  Left left;
  Right right;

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

} // namespace troupe::detail
