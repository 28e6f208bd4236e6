#include <troupe/detail/outlet.hpp>

#include <algorithm>

namespace troupe::detail {
namespace {

using actors::hold;

constexpr std::chrono::microseconds nap_time{200};
/// After this many pieces at once, waking the reader for each would cost more than they do.
constexpr std::size_t busy_haul = 8;

bool later(const std::unique_ptr<piece>& a, const std::unique_ptr<piece>& b) {
  return a->begin > b->begin;
}

} // namespace

std::unique_ptr<piece> outlet::publish(std::unique_ptr<piece> finished) {
  std::unique_ptr<piece> spare;
  hold held{lock_};
  if (!spent_.empty()) {
    spare = std::move(spent_.back());
    spent_.pop_back();
  }
  if (ordered_ && finished->begin != next_) {
    parked_.push_back(std::move(finished));
    std::ranges::push_heap(parked_, later);
    return spare;
  }
  next_ = finished->end;
  ready_.push_back(std::move(finished));
  while (!parked_.empty() && parked_.front()->begin == next_) {
    next_ = parked_.front()->end;
    std::ranges::pop_heap(parked_, later);
    ready_.push_back(std::move(parked_.back()));
    parked_.pop_back();
  }
  if (!napping_) {
    changed_.ring(held);
  }
  return spare;
}

void outlet::flush() {
  hold held{lock_};
  if (!ready_.empty()) {
    changed_.ring(held);
  }
}

void outlet::end() noexcept {
  hold held{lock_};
  ended_ = true;
  changed_.ring(held);
}

void outlet::take(pieces& into) {
  for (bool napped = false;; napped = true) {
    hold held{lock_};
    std::ranges::move(into, std::back_inserter(spent_));
    into.clear();
    if (!ready_.empty() || ended_) {
      napping_ = ready_.size() >= busy_haul;
      into.swap(ready_);
      return;
    }
    napping_ = napping_ && !napped;
    if (napping_) {
      changed_.nap(held, nap_time);
    } else {
      changed_.wait(held);
    }
  }
}

} // namespace troupe::detail
