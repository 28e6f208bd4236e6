#include <troupe/actors/trim.hpp>

#include <malloc.h>

#include <atomic>

namespace troupe::actors {
namespace {

std::atomic<void (*)() noexcept> release_spares{nullptr};

} // namespace

void trim_memory() noexcept {
  if (const auto release = release_spares.load()) {
    release();
  }
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

void on_trim(void (*release)() noexcept) noexcept {
  release_spares = release;
}

} // namespace troupe::actors
