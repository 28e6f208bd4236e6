#pragma once

#include "policy/batch.hpp"
#include "policy/sizer.hpp"

#include <deque>
#include <vector>

namespace troupe::actors {

using batch_ptr = std::shared_ptr<batch>;

/// Decides which items an idle worker gets next.
class dealer {
public:
  dealer(const job_shape& shape, const settings& how);

  /// The source has begun to fill a block, and may block before it is full.
  void open(std::shared_ptr<block> items);
  /// The source has finished a block.
  void add(const std::shared_ptr<block>& items);
  void end_input() noexcept { input_ended_ = true; }
  [[nodiscard]] bool input_ended() const noexcept { return input_ended_; }

  [[nodiscard]] bool has_backlog() const noexcept { return !backlog_.empty(); }

  /// The next batch, or null: from the backlog, or else split off another worker's.
  batch_ptr deal(clock::time_point now);
  /// A worker is through with its batch.
  void settle(const batch_ptr& finished, const tally& done);
  /// Items that were dealt and not started come back.
  void take_back(span unstarted);

  /// Whether an open block may hold items that only `look` will find.
  [[nodiscard]] bool needs_look() const noexcept { return open_ && looks_ < 3; }
  /// Call this at intervals while a worker is idle. An open block that lasts a whole interval
  /// has a source that is blocked, and gives up the items that it has.
  void look();

  /// Empties the backlog and all batches into the result, in input order.
  std::vector<span> withdraw();

private:
  batch_ptr make(span items, clock::time_point now);
  span split_largest(clock::time_point dealt_by);
  span cut();
  void queue_filled(const std::shared_ptr<block>& items);

  count_t workers_;
  std::optional<count_t> fixed_;
  sizer sizer_;
  /// The size of an indexed input.
  std::optional<count_t> total_;
  std::deque<span> backlog_;
  /// Batches that are out and have more than one item.
  std::vector<batch_ptr> out_;
  /// Every item before this one has been through the backlog.
  count_t queued_ = 0;
  std::shared_ptr<block> open_;
  int looks_ = 0;
  bool input_ended_ = false;
};

} // namespace troupe::actors
