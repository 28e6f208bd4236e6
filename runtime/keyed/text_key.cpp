#include <troupe/detail/keyed/text_key.hpp>

#include <atomic>
#include <new>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace troupe::detail {
namespace {

/// What a long key points at. Its bytes follow.
struct shared_text {
  std::atomic<std::size_t> owners;
  std::size_t size;

  char* bytes() { return reinterpret_cast<char*>(this + 1); }
};

shared_text* at(std::uint64_t address) {
  return reinterpret_cast<shared_text*>(static_cast<std::uintptr_t>(address));
}

} // namespace

std::uint64_t hash_text(std::string_view text) noexcept {
  return XXH3_64bits(text.data(), text.size());
}

text_key::text_key(const long_text& text) {
  const std::size_t size = text.text.size();
  auto* copy = new (::operator new(sizeof(shared_text) + size)) shared_text{1, size};
  text.text.copy(copy->bytes(), size);
  words_ = {reinterpret_cast<std::uintptr_t>(copy), text.digest};
}

std::string_view text_key::long_view() const noexcept {
  return {at(words_.low)->bytes(), at(words_.low)->size};
}

void text_key::retain() const noexcept {
  at(words_.low)->owners.fetch_add(1, std::memory_order_relaxed);
}

void text_key::release(std::uint64_t address) noexcept {
  if (at(address)->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) {
    ::operator delete(at(address));
  }
}

} // namespace troupe::detail
