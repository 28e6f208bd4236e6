#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

namespace troupe::detail {

/// At least `size` bytes, not cleared. Large blocks are reused, which saves their page faults.
std::shared_ptr<char[]> allocate_text(std::size_t size);

/// How often `byte` occurs in `text`.
std::ptrdiff_t count_byte(std::string_view text, char byte);

} // namespace troupe::detail
