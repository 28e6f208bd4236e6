#include "wordcount/words.hpp"

#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wordcount/words.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace troupe::app::wordcount::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A bit for each of 64 bytes, set where the byte is white space.
HWY_INLINE std::uint64_t space_bits(const char* bytes) {
  const hn::CappedTag<std::uint8_t, 64> tag;
  std::uint64_t bits = 0;
  for (std::size_t at = 0; at < 64; at += hn::Lanes(tag)) {
    const auto some = hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(bytes) + at);
    const auto past_tab = hn::Sub(some, hn::Set(tag, '\t'));
    const auto spaces =
        hn::Or(hn::Eq(some, hn::Set(tag, ' ')), hn::Lt(past_tab, hn::Set(tag, '\r' - '\t' + 1)));
    std::uint64_t found = 0;
    hn::StoreMaskBits(tag, spaces, reinterpret_cast<std::uint8_t*>(&found));
    bits |= found << at;
  }
  return bits;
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
    std::uint64_t changes = spaces ^ (spaces << 1 | after_space);
    after_space = spaces >> 63;
    // Writes 32 offsets whatever their number, because a loop's exit would be mispredicted.
    std::uint32_t* out = next;
    next += std::popcount(changes);
    do {
#pragma GCC unroll 32
      for (int i = 0; i < 32; ++i) {
        *out++ = static_cast<std::uint32_t>(at) + std::countr_zero(changes);
        changes &= changes - 1;
      }
    } while (changes != 0);
  }
  return next - edges;
}

} // namespace troupe::app::wordcount::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace troupe::app::wordcount {

HWY_EXPORT(scan);

std::size_t find_edges(std::string_view text, std::size_t from, std::uint32_t* edges) {
  return HWY_DYNAMIC_DISPATCH(scan)(text, from, edges);
}

} // namespace troupe::app::wordcount
#endif
