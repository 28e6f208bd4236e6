#include <troupe/detail/tries.hpp>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <stdexcept>

namespace troupe {

bool error_test::operator()(const std::exception_ptr& error) const {
  if (!on_exception_) {
    return !on_pointer_ || on_pointer_(error);
  }
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& thrown) {
    return on_exception_(thrown);
  } catch (...) {
    return false;
  }
}

namespace detail {

bool pause_for_retry(const retry& policy, std::int64_t tries, const std::stop_token& stop) {
  if (tries > policy.count || stop.stop_requested() || !policy.when(std::current_exception())) {
    return false;
  }
  if (policy.delay > seconds::zero()) {
    std::mutex mutex;
    std::unique_lock lock{mutex};
    std::condition_variable_any{}.wait_for(lock, stop, std::min(policy.delay, seconds{1e9}),
                                           [] { return false; });
  }
  return !stop.stop_requested();
}

void refuse_retries_without_copies() {
  throw std::invalid_argument{
      "troupe: retries need items that can be copied, or a function that does not consume them"};
}

} // namespace detail
} // namespace troupe
