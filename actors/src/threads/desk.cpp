#include "threads/desk.hpp"

namespace troupe::actors {

void desk::add(std::function<void()> turn) {
  hold held{lock_};
  turns_.push_back(std::move(turn));
  changed_.ring(held);
}

void desk::serve() {
  std::vector<std::function<void()>> taken;
  for (;;) {
    hold held{lock_};
    if (turns_.empty()) {
      if (closed_) {
        return;
      }
      changed_.wait(held);
      continue;
    }
    taken.swap(turns_);
    held.release();
    for (auto& turn : taken) {
      turn();
    }
    taken.clear();
  }
}

void desk::close() {
  hold held{lock_};
  closed_ = true;
  changed_.ring(held);
}

} // namespace troupe::actors
