#include "threads/verdict.hpp"

namespace troupe::actors {

bool verdict::stop(ending how, const std::exception_ptr& error, std::optional<count_t> index) {
  hold held{lock_};
  const bool first = !stopped();
  // A function that cancels its own job on the way out with an exception means the exception.
  const bool explains = how == ending::failed && this->how() == ending::cancelled &&
                        stopper_ == std::this_thread::get_id();
  if (first || explains) {
    error_ = error;
    index_ = index;
    stopper_ = std::this_thread::get_id();
    how_.store(how);
  }
  held.release();
  if (first) {
    source_.request_stop();
  }
  return first;
}

void verdict::hand_over(outcome& result) {
  const hold held{lock_};
  result.how = how();
  result.error = std::move(error_);
  result.failed_index = index_;
}

} // namespace troupe::actors
