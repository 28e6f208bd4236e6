#include "policy/dealer.hpp"

namespace troupe::actors {
namespace {

/// A batch that is out for this long is split even while there is other work.
constexpr duration overdue = 16 * batch_time;
/// Batches shrink toward the end, but not to less work than this.
constexpr duration least_batch_time = std::chrono::microseconds{500};

} // namespace

dealer::dealer(const job_shape& shape, const settings& how)
    : workers_{how.workers}, fixed_{how.batch},
      sizer_{how.batch_time.value_or(batch_time), batch::largest},
      total_{shape.input == supply::indexed ? shape.total : std::nullopt} {}

void dealer::open(std::shared_ptr<block> items) {
  open_ = std::move(items);
  looks_ = 0;
}

void dealer::add(const std::shared_ptr<block>& items) {
  open_ = nullptr;
  queue_filled(items);
}

void dealer::queue_filled(const std::shared_ptr<block>& items) {
  const count_t begin = std::max(queued_, items->first);
  queued_ = items->first + items->filled.load(std::memory_order_acquire);
  if (begin < queued_) {
    backlog_.push_back({items, begin, queued_});
  }
}

void dealer::look() {
  // The first look only starts the interval. The third finds an item that crossed with `hurry`.
  if (open_ && ++looks_ > 1) {
    open_->hurry.store(true);
    queue_filled(open_);
  }
}

batch_ptr dealer::deal(clock::time_point now) {
  // While a brisk source fills a block, more work is on its way.
  const bool starved = backlog_.empty() && !(open_ && looks_ < 2);
  span items = split_largest(starved ? now : now - overdue);
  if (items.size() == 0 && !backlog_.empty()) {
    items = cut();
  }
  return items.size() > 0 ? make(std::move(items), now) : nullptr;
}

span dealer::cut() {
  count_t size = sizer_.size();
  span& front = backlog_.front();
  if (total_) {
    const count_t share = (*total_ - front.begin + workers_ - 1) / workers_;
    size = std::min(size, std::max(share, sizer_.fitting(least_batch_time)));
  }
  size = std::min(fixed_.value_or(size), front.size());
  span items{front.items, front.begin, front.begin + size};
  front.begin += size;
  if (front.size() == 0) {
    backlog_.pop_front();
  }
  return items;
}

span dealer::split_largest(clock::time_point dealt_by) {
  if (fixed_) {
    return {};
  }
  for (;;) {
    batch* largest = nullptr;
    count_t most = 0;
    for (const batch_ptr& each : out_) {
      if (const count_t spare = each->dealt() <= dealt_by ? each->spare() : 0; spare > most) {
        largest = each.get();
        most = spare;
      }
    }
    if (largest == nullptr) {
      return {};
    }
    if (span items = largest->split(); items.size() > 0) {
      return items;
    }
  }
}

batch_ptr dealer::make(span items, clock::time_point now) {
  auto made = std::make_shared<batch>(std::move(items), now);
  if (made->whole().size() > 1) {
    out_.push_back(made);
  }
  return made;
}

void dealer::settle(const batch_ptr& finished, const tally& done) {
  if (finished->whole().size() > 1) {
    std::erase(out_, finished);
  }
  sizer_.observe(done);
  take_back(finished->withdraw());
}

void dealer::take_back(span unstarted) {
  if (unstarted.size() == 0) {
    return;
  }
  const auto place = std::ranges::upper_bound(backlog_, unstarted.begin, {}, &span::begin);
  backlog_.insert(place, std::move(unstarted));
}

std::vector<span> dealer::withdraw() {
  for (const batch_ptr& each : out_) {
    take_back(each->withdraw());
  }
  std::vector<span> unstarted(backlog_.begin(), backlog_.end());
  backlog_.clear();
  return unstarted;
}

} // namespace troupe::actors
