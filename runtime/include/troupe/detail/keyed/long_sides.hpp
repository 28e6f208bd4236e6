#pragma once

// A hot key makes one side of one partition long. A join shares that side out among its reducers.

#include <troupe/detail/keyed/partitions.hpp>

namespace troupe::detail {

/// Moves each `cut` side that is long into new partitions, which get copies of its `copied` side.
/// The emptied side still owns the text of their keys, so `parts` must stay together.
template <class Sides, class Cut, class Copied>
void cut_long_sides(std::vector<parcel<Sides>>& parts, Cut Sides::* cut, Copied Sides::* copied) {
  std::size_t total = 0;
  for (const parcel<Sides>& each : parts) {
    total += (each.content.*cut).rows.size();
  }
  std::vector<parcel<Sides>> pieces;
  for (const parcel<Sides>& each : parts) {
    auto& rows = (each.content.*cut).rows;
    const auto& partners = (each.content.*copied).rows;
    const std::size_t share = std::max({total / 64, 8 * partners.size(), std::size_t{1} << 14});
    if (rows.size() < 2 * share) {
      continue;
    }
    std::size_t filled = share;
    rows.drain_blocks([&](auto some) {
      if (filled >= share) {
        filled = 0;
        Copied& copy = pieces.emplace_back().content.*copied;
        partners.for_each([&](const auto& row) { copy.add(row.key, row.value); });
      }
      filled += some.size();
      (pieces.back().content.*cut).rows.append_block(std::move(some));
    });
  }
  std::ranges::move(pieces, std::back_inserter(parts));
}

} // namespace troupe::detail
