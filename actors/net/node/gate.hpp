#pragma once

#include "net/link/lifeline.hpp"

#include <condition_variable>
#include <stop_token>

namespace troupe::actors::net {

/// Lets suspect items run alone on a node, so that if it dies the lifeline names the item to
/// blame. Every parcel passes through, whichever job or driver it is from.
class gate {
public:
  static gate& shared();

  /// A parcel's stay.
  class pass {
  public:
    /// Waits for its turn, or for `stop`. With one strike, a parcel has the node to itself for a
    /// moment at most; with more, for as long as it takes.
    pass(gate& through, std::int64_t strikes, lifeline_writer& line, const std::stop_token& stop);
    pass(const pass&) = delete;
    pass& operator=(const pass&) = delete;
    ~pass();

    /// Tells the driver that `item` is next, if it will run alone.
    void announce(item_mark item);

  private:
    gate& gate_;
    lifeline_writer& line_;
  };

  /// Waits until nothing is running, or for the deadline.
  void await_empty(clock::time_point deadline);

private:
  void withdraw_announcement();

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::int64_t inside_ = 0;
  /// The suspect that has the node to itself or is waiting for it to empty, and until when.
  const pass* holder_ = nullptr;
  clock::time_point held_until_;
  /// The lifeline whose last word is that an item runs alone.
  lifeline_writer* announced_ = nullptr;
};

} // namespace troupe::actors::net
