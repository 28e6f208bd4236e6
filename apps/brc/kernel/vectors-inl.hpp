// What the stages share. Included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace troupe::app::brc::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<std::uint8_t> d8;
constexpr hn::ScalableTag<std::uint16_t> d16;
constexpr hn::ScalableTag<std::int16_t> di16;
constexpr hn::ScalableTag<std::uint32_t> d32;
constexpr hn::ScalableTag<std::int32_t> di32;
constexpr hn::ScalableTag<std::uint64_t> d64;

// Highway 1.0 builds the tables behind `Iota` and `Compress` anew in each call, so these two stand
// in for them.

/// 0, 1, 2 and so on.
template <class Tag>
HWY_INLINE auto lane_numbers(Tag tag) {
  alignas(64) static constexpr auto numbers = [] {
    std::array<hn::TFromD<Tag>, hn::MaxLanes(Tag{})> made{};
    std::iota(made.begin(), made.end(), 0);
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

/// The `wanted` lanes of `values`, moved to the front.
HWY_INLINE auto compress(hn::Vec<decltype(d32)> values, hn::Mask<decltype(d32)> wanted) {
#if HWY_TARGET == HWY_AVX3_DL
  return hn::Compress(values, wanted);
#else
  constexpr std::size_t lanes = hn::MaxLanes(d32);
  static constexpr auto orders = [] {
    std::array<std::array<std::uint8_t, lanes>, 1U << lanes> made{};
    for (unsigned set = 0; set < made.size(); ++set) {
      for (unsigned rest = set, to = 0; rest != 0; rest &= rest - 1) {
        made[set][to++] = static_cast<std::uint8_t>(std::countr_zero(rest));
      }
    }
    return made;
  }();
  const hn::Rebind<std::uint8_t, decltype(d32)> narrow;
  const auto order = hn::PromoteTo(d32, hn::LoadU(narrow, orders[bits_of(d32, wanted)].data()));
  return hn::TableLookupLanes(values, hn::IndicesFromVec(d32, order));
#endif
}

} // namespace troupe::app::brc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
