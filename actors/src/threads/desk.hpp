#pragma once

#include <troupe/actors/sync.hpp>

#include <functional>
#include <vector>

namespace troupe::actors {

/// The turns that wait for one particular thread.
class desk {
public:
  /// Queues a function that does not throw. Any thread may call it.
  void add(std::function<void()> turn);
  /// Runs turns in order, and sleeps between them, until the desk is closed and empty.
  void serve();
  void close();

private:
  spin_lock lock_;
  bell changed_;
  std::vector<std::function<void()>> turns_;
  bool closed_ = false;
};

} // namespace troupe::actors
