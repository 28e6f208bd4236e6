#include <troupe/detail/result_array.hpp>

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

namespace troupe::detail {

void prefer_huge_pages(void* data, std::size_t bytes) noexcept {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (bytes >= 2 * huge_page && std::align(huge_page, huge_page, data, bytes) != nullptr) {
    madvise(data, bytes - bytes % huge_page, MADV_HUGEPAGE);
  }
}

std::vector<bool> as_results(std::vector<flag>&& results) {
  std::vector<bool> bits(results.size());
  std::ptrdiff_t packed = 0;
#if defined(__GLIBCXX__) && !defined(_GLIBCXX_DEBUG)
  if constexpr (std::endian::native == std::endian::little) {
    // libstdc++ shows its words. One multiplication gathers eight flags into a byte.
    auto* byte = reinterpret_cast<unsigned char*>(bits.begin()._M_p);
    const flag* const flags = results.data();
    for (const std::ptrdiff_t size = std::ssize(results); packed + 8 <= size; packed += 8) {
      std::uint64_t eight = 0;
      std::memcpy(&eight, flags + packed, sizeof eight);
      *byte++ = static_cast<unsigned char>(eight * 0x0102'0408'1020'4080 >> 56);
    }
  }
#endif
  std::copy(results.begin() + packed, results.end(), bits.begin() + packed);
  return bits;
}

} // namespace troupe::detail
