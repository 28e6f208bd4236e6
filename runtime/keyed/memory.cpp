#include <troupe/actors/sync.hpp>
#include <troupe/actors/trim.hpp>
#include <troupe/detail/keyed/memory.hpp>

#include <sys/mman.h>

#include <cstdint>
#include <mutex>
#include <new>
#include <utility>

namespace troupe::detail {
namespace {

constexpr std::size_t huge_page = 2 << 20;
constexpr std::size_t least_mapped = 2 * huge_page;
constexpr std::size_t cache_line = 64;

std::size_t whole_pages(std::size_t bytes) {
  return (bytes + huge_page - 1) / huge_page * huge_page;
}

void* map_pages(std::size_t bytes) {
  void* mapped =
      mmap(nullptr, bytes + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) {
    throw std::bad_alloc{};
  }
  const auto address = reinterpret_cast<std::uintptr_t>(mapped);
  const std::size_t before = whole_pages(address) - address;
  char* aligned = static_cast<char*>(mapped) + before;
  if (before != 0) {
    munmap(mapped, before);
  }
  munmap(aligned + bytes, huge_page - before);
  madvise(aligned, bytes, MADV_HUGEPAGE);
  return aligned;
}

/// The head of a huge page that is cut into blocks.
struct alignas(cache_line) slab {
  static constexpr int blocks = huge_page / pooled_block_bytes;

  slab() {
    for (int i = 0; i < blocks; ++i) {
      free_blocks[i] = static_cast<std::uint8_t>(blocks - 1 - i);
    }
  }

  char* first_block() { return reinterpret_cast<char*>(this + 1); }

  slab* previous = nullptr;
  slab* next = nullptr;
  int free_count = blocks;
  std::uint8_t free_blocks[blocks];
};
static_assert(sizeof(slab) + slab::blocks * pooled_block_bytes <= huge_page);

void trim_pool() noexcept;

/// Hands out blocks, and gives a page back to the system once all its blocks are free.
class block_pool {
public:
  void* take() {
    std::unique_lock lock{mutex_};
    if (open_ == nullptr) {
      lock.unlock();
      actors::on_trim(trim_pool);
      auto* fresh = new (map_pages(huge_page)) slab;
      lock.lock();
      link(fresh);
      ++unused_;
    }
    slab* from = open_;
    unused_ -= from->free_count == slab::blocks ? 1 : 0;
    if (--from->free_count == 0) {
      unlink(from);
    }
    return from->first_block() + from->free_blocks[from->free_count] * pooled_block_bytes;
  }

  void give_back(char* block) noexcept {
    auto* to = reinterpret_cast<slab*>(block - reinterpret_cast<std::uintptr_t>(block) % huge_page);
    std::unique_lock lock{mutex_};
    if (to->free_count == 0) {
      link(to);
    }
    to->free_blocks[to->free_count++] =
        static_cast<std::uint8_t>((block - to->first_block()) / pooled_block_bytes);
    if (to->free_count < slab::blocks) {
      return;
    }
    if (unused_ < kept_slabs) {
      ++unused_;
      return;
    }
    unlink(to);
    lock.unlock();
    munmap(to, huge_page);
  }

  void trim() noexcept {
    const std::lock_guard lock{mutex_};
    for (slab* next = open_; next != nullptr;) {
      if (slab* each = std::exchange(next, next->next); each->free_count == slab::blocks) {
        unlink(each);
        munmap(each, huge_page);
      }
    }
    unused_ = 0;
  }

private:
  /// Unused pages that are kept for the next job.
  static constexpr int kept_slabs = 8;

  void link(slab* added) noexcept {
    added->previous = nullptr;
    added->next = open_;
    if (open_ != nullptr) {
      open_->previous = added;
    }
    open_ = added;
  }

  void unlink(slab* removed) noexcept {
    (removed->previous != nullptr ? removed->previous->next : open_) = removed->next;
    if (removed->next != nullptr) {
      removed->next->previous = removed->previous;
    }
  }

  actors::spin_lock mutex_;
  slab* open_ = nullptr; ///< The list of slabs that have a free block.
  int unused_ = 0;
};

constinit block_pool pool;

void trim_pool() noexcept {
  pool.trim();
}

bool is_pooled(std::size_t bytes, std::size_t alignment) {
  return bytes == pooled_block_bytes && alignment <= cache_line;
}

} // namespace

void* allocate_block(std::size_t bytes, std::size_t alignment) {
  if (is_pooled(bytes, alignment)) {
    return pool.take();
  }
  if (bytes >= least_mapped) {
    return map_pages(whole_pages(bytes));
  }
  return alignment <= alignof(std::max_align_t)
             ? ::operator new(bytes)
             : ::operator new(bytes, std::align_val_t{alignment});
}

void free_block(void* block, std::size_t bytes, std::size_t alignment) noexcept {
  if (is_pooled(bytes, alignment)) {
    pool.give_back(static_cast<char*>(block));
  } else if (bytes >= least_mapped) {
    munmap(block, whole_pages(bytes));
  } else if (alignment <= alignof(std::max_align_t)) {
    ::operator delete(block);
  } else {
    ::operator delete(block, std::align_val_t{alignment});
  }
}

} // namespace troupe::detail
