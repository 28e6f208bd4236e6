#pragma once

// Memory for keyed work. Most of its time would otherwise go on page faults, so whatever is large
// lives on huge pages.

#include <cstddef>

namespace troupe::detail {

/// The size of the blocks that are cut from huge pages, and reused. It is no power of two, so that
/// blocks which fill in step do not compete for the same cache sets.
inline constexpr std::size_t pooled_block_bytes = 16384 - 64;

/// Uninitialised memory for a block of rows.
[[nodiscard]] void* allocate_block(std::size_t bytes, std::size_t alignment);
void free_block(void* block, std::size_t bytes, std::size_t alignment) noexcept;

} // namespace troupe::detail
