#include <troupe/detail/bit_array.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>

namespace troupe::detail {
namespace {

constexpr std::size_t word_bits = 64;

/// At most a word's worth, the first in the lowest bit.
std::uint64_t packed(std::span<const flag> flags) noexcept {
  std::uint64_t word = 0;
  std::size_t at = 0;
  if constexpr (std::endian::native == std::endian::little) {
    for (; at + 8 <= flags.size(); at += 8) { // One multiplication gathers eight into a byte.
      std::uint64_t eight = 0;
      std::memcpy(&eight, &flags[at], sizeof eight);
      word |= eight * 0x0102'0408'1020'4080 >> 56 << at;
    }
  }
  for (; at < flags.size(); ++at) {
    word |= std::uint64_t{flags[at].value} << at;
  }
  return word;
}

} // namespace

bit_array::bit_array(std::size_t size) : words_((size + word_bits - 1) / word_bits), size_{size} {}

void bit_array::store(std::size_t first, std::span<const flag> flags) noexcept {
  while (!flags.empty()) {
    const std::size_t shift = first % word_bits;
    const std::size_t count = std::min(flags.size(), word_bits - shift);
    std::uint64_t& word = words_[first / word_bits];
    if (count == word_bits) {
      word = packed(flags.first<word_bits>());
    } else { // Its other bits may be another thread's.
      std::atomic_ref{word}.fetch_or(packed(flags.first(count)) << shift,
                                     std::memory_order_relaxed);
    }
    first += count;
    flags = flags.subspan(count);
  }
}

std::vector<bool> bit_array::finish() const {
  std::vector<bool> bits(size_);
#if defined(__GLIBCXX__) && !defined(_GLIBCXX_DEBUG) && __SIZEOF_LONG__ == 8
  std::ranges::copy(words_, bits.begin()._M_p); // libstdc++ shows its words.
#else
  for (std::size_t at = 0; at < size_; ++at) {
    bits[at] = (words_[at / word_bits] >> at % word_bits & 1) != 0;
  }
#endif
  return bits;
}

std::vector<bool> as_results(std::vector<flag>&& results) {
  bit_array bits{results.size()};
  bits.store(0, results);
  return bits.finish();
}

} // namespace troupe::detail
