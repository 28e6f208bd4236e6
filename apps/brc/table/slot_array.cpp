#include "brc/table/slot_array.hpp"

#include <sys/mman.h>

#include <memory>
#include <new>

namespace troupe::app::brc {

slot_array::slot_array(std::size_t size) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const auto bytes = size * sizeof(slot);
  auto room = bytes + huge_page;
  void* const mapped =
      mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) {
    throw std::bad_alloc{};
  }
  void* start = mapped;
  std::align(huge_page, bytes, start, room);
  munmap(mapped, bytes + huge_page - room);
  munmap(static_cast<char*>(start) + bytes, room - bytes);
  madvise(start, bytes, MADV_HUGEPAGE);
  slots_ = {static_cast<slot*>(start), static_cast<std::uint32_t>(size - 1)};
}

slot_array::~slot_array() {
  if (slots_.first != nullptr) {
    munmap(slots_.first, slots_.size() * sizeof(slot));
  }
}

} // namespace troupe::app::brc
