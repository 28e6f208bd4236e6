#include <troupe/detail/keyed/bucket.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace troupe::detail {

std::uint64_t hash_text(std::string_view text) noexcept {
  return XXH3_64bits(text.data(), text.size());
}

text_key key_store<text_key>::keep(const long_text& text) {
  const std::size_t size = text.text.size();
  const std::size_t needed = sizeof size + size;
  if (bytes_.empty() || bytes_.back().capacity() - bytes_.back().size() < needed) {
    const std::size_t last = bytes_.empty() ? 0 : bytes_.back().capacity();
    bytes_.emplace_back(std::max(needed, block<char>::capacity_after(last)));
  }
  const std::size_t room = bytes_.back().capacity() - bytes_.back().size();
  char* const copy = bytes_.back().extend(needed);
  // The CPU does not follow as many runs of writes as there are partitions.
  __builtin_prefetch(copy + std::min(needed + 128, room), 1);
  std::memcpy(copy, &size, sizeof size);
  text.text.copy(copy + sizeof size, size);
  return {copy, text.digest};
}

void key_store<text_key>::splice(key_store&& other) {
  for (block<char>& each : std::exchange(other.bytes_, {})) {
    bytes_.push_back(std::move(each));
  }
}

} // namespace troupe::detail
