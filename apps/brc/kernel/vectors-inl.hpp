// What the stages share. Included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace troupe::app::brc::HWY_NAMESPACE {

using namespace app::HWY_NAMESPACE;

constexpr hn::ScalableTag<std::uint8_t> d8;
constexpr hn::ScalableTag<std::uint16_t> d16;
constexpr hn::ScalableTag<std::int16_t> di16;
constexpr hn::ScalableTag<std::uint32_t> d32;
constexpr hn::ScalableTag<std::int32_t> di32;
constexpr hn::ScalableTag<std::uint64_t> d64;

} // namespace troupe::app::brc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
