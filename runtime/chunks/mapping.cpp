#include "mapping.hpp"

#include <sys/mman.h>

#include <mutex>

namespace troupe::detail {

namespace {

/// Mappings that start and end on such borders can use the page cache's huge pages.
constexpr std::int64_t huge_page = std::int64_t{2} << 20;

thread_local mapping* innermost = nullptr;
struct sigaction earlier_action;

} // namespace

mapping::mapping(int descriptor, std::int64_t offset, std::int64_t size) : outer_{innermost} {
  static std::once_flag installed;
  std::call_once(installed, [] {
    struct sigaction action{};
    action.sa_sigaction = on_bus_error;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGBUS, &action, &earlier_action);
  });
  const auto before = offset % huge_page;
  length_ = static_cast<std::size_t>((before + size + huge_page - 1) / huge_page * huge_page);
  void* const start = mmap(nullptr, length_, PROT_READ, MAP_SHARED, descriptor, offset - before);
  if (start != MAP_FAILED) {
    start_ = static_cast<char*>(start);
    text_ = {start_ + before, static_cast<std::size_t>(size)};
    innermost = this;
  }
}

mapping::~mapping() {
  innermost = outer_;
  if (start_ != nullptr) {
    munmap(start_, length_);
  }
}

void mapping::on_bus_error(int signal, siginfo_t* info, void* context) {
  const auto* const address = static_cast<const char*>(info->si_addr);
  for (auto* each = innermost; each != nullptr; each = each->outer_) {
    if (address >= each->start_ && address < each->start_ + each->length_ &&
        mmap(each->start_, each->length_, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
             0) != MAP_FAILED) {
      each->lost_ = 1;
      return;
    }
  }
  if ((earlier_action.sa_flags & SA_SIGINFO) != 0) {
    earlier_action.sa_sigaction(signal, info, context);
  } else {
    sigaction(SIGBUS, &earlier_action, nullptr);
    raise(SIGBUS);
  }
}

} // namespace troupe::detail
