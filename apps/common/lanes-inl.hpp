// Vector operations for every app. Included once for each instruction set, after Highway.

HWY_BEFORE_NAMESPACE();
namespace troupe::app::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Highway 1.0 builds the tables behind `Iota` and `Compress` anew in each call, so use
// `lane_numbers` and `compress` in their place.

/// 0, 1, 2 and so on.
template <class Tag>
HWY_INLINE auto lane_numbers(Tag tag) {
  alignas(64) static constexpr auto numbers = [] {
    std::array<hn::TFromD<Tag>, hn::MaxLanes(Tag{})> made{};
    std::ranges::iota(made, 0);
    return made;
  }();
  return hn::Load(tag, numbers.data());
}

/// A bit for each lane of `mask`.
template <class Tag>
HWY_INLINE std::uint64_t bits_of(Tag tag, hn::Mask<Tag> mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

/// The `wanted` 32-bit lanes of `values`, moved to the front.
template <class Tag>
HWY_INLINE auto compress(Tag tag, hn::Vec<Tag> values, hn::Mask<Tag> wanted) {
  constexpr std::size_t lanes = hn::MaxLanes(Tag{});
  if constexpr (lanes == 1 || lanes > 8) { // These need no table.
    return hn::Compress(values, wanted);
  } else {
    static constexpr auto orders = [] {
      std::array<std::array<std::uint8_t, lanes>, 1U << lanes> made{};
      for (unsigned set = 0; set < made.size(); ++set) {
        for (unsigned rest = set, to = 0; rest != 0; rest &= rest - 1) {
          made[set][to++] = static_cast<std::uint8_t>(std::countr_zero(rest));
        }
      }
      return made;
    }();
    const hn::Rebind<std::uint8_t, Tag> narrow;
    const auto order = hn::PromoteTo(tag, hn::LoadU(narrow, orders[bits_of(tag, wanted)].data()));
    return hn::TableLookupLanes(values, hn::IndicesFromVec(tag, order));
  }
}

} // namespace troupe::app::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
