#include "wordcount/words.hpp"

#include "common/processor.hpp"

#include <bit>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wordcount/words.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "common/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace troupe::app::wordcount::HWY_NAMESPACE {

using namespace app::HWY_NAMESPACE;

/// A bit for each of 64 bytes, set where the byte is white space.
HWY_INLINE std::uint64_t space_bits(const char* bytes) {
  const hn::CappedTag<std::uint8_t, 64> tag;
  std::uint64_t bits = 0;
  for (std::size_t at = 0; at < 64; at += hn::Lanes(tag)) {
    const auto some = hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(bytes) + at);
    const auto past_tab = hn::Sub(some, hn::Set(tag, '\t'));
    const auto spaces =
        hn::Or(hn::Eq(some, hn::Set(tag, ' ')), hn::Lt(past_tab, hn::Set(tag, '\r' - '\t' + 1)));
    bits |= bits_of(tag, spaces) << at;
  }
  return bits;
}

/// Writes `first` plus the place of each set bit, and returns the end. It may write 64 numbers.
HWY_INLINE std::uint32_t* write_offsets(std::uint64_t bits, std::uint32_t first,
                                        std::uint32_t* out) {
  const hn::CappedTag<std::uint32_t, 16> tag;
  const auto lanes = static_cast<std::uint32_t>(hn::Lanes(tag));
  auto offsets = hn::Add(lane_numbers(tag), hn::Set(tag, first));
  for (std::uint32_t at = 0; at < 64; at += lanes, bits >>= lanes) {
    const auto wanted = hn::LoadMaskBits(tag, reinterpret_cast<const std::uint8_t*>(&bits));
    hn::StoreU(compress(tag, offsets, wanted), tag, out);
    out += hn::CountTrue(tag, wanted);
    offsets = hn::Add(offsets, hn::Set(tag, lanes));
  }
  return out;
}

std::size_t scan(std::string_view text, std::size_t from, std::uint32_t* edges) {
  std::uint32_t* next = edges;
  std::uint64_t after_space = from == 0 ? 1 : space_bits(text.data() + from - 64) >> 63;
  for (std::size_t at = from; at < from + edge_window && at <= text.size(); at += 64) {
    std::uint64_t spaces = 0;
    if (text.size() - at >= 64) {
      spaces = space_bits(text.data() + at);
    } else {
      std::array<char, 64> padded{};
      padded.fill(' ');
      text.copy(padded.data(), 64, at);
      spaces = space_bits(padded.data());
    }
    next =
        write_offsets(spaces ^ (spaces << 1 | after_space), static_cast<std::uint32_t>(at), next);
    after_space = spaces >> 63;
  }
  return next - edges;
}

} // namespace troupe::app::wordcount::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace troupe::app::wordcount {

std::size_t find_edges(std::string_view text, std::size_t from, std::uint32_t* edges) {
  using scanner = decltype(&HWY_STATIC_DISPATCH(scan));
  static const scanner best = [] {
    const std::pair<instruction_set, scanner> all[] = {
        {instruction_set::avx3, HWY_CHOOSE_AVX3(scan)},
        {instruction_set::avx2, HWY_CHOOSE_AVX2(scan)},
        {instruction_set::sse4, HWY_CHOOSE_SSE4(scan)}};
    for (const auto& [needs, each] : all) {
      if (each != nullptr && can_run(needs)) {
        return each;
      }
    }
    return &HWY_STATIC_DISPATCH(scan);
  }();
  return best(text, from, edges);
}

} // namespace troupe::app::wordcount
#endif
