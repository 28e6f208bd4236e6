#include "policy/crew.hpp"

#include <algorithm>
#include <utility>

namespace troupe::actors {

void crew::add() {
  idle_.push_back(std::ssize(members_));
  set_depth(members_.emplace_back(), 1);
}

void crew::finish(count_t worker, count_t depth) {
  member& done = at(worker);
  if (done.depth > 0) {
    set_depth(done, depth);
  }
  if (--done.holds == 0) {
    (done.depth > 0 ? idle_ : resigned_).push_back(worker);
  }
}

void crew::resign(count_t worker) {
  set_depth(at(worker), 0);
  if (std::erase(idle_, worker) > 0) {
    resigned_.push_back(worker);
  }
}

count_t crew::take_idle() {
  const count_t worker = idle_.back();
  idle_.pop_back();
  ++at(worker).holds;
  return worker;
}

std::optional<count_t> crew::take_busy() {
  member* best = nullptr;
  for (member& each : members_) {
    if (each.holds > 0 && each.holds < each.depth && (!best || each.holds < best->holds)) {
      best = &each;
    }
  }
  if (best == nullptr) {
    return std::nullopt;
  }
  ++best->holds;
  return best - members_.data();
}

std::vector<count_t> crew::release_idle() {
  for (const count_t worker : idle_) {
    set_depth(at(worker), 0);
  }
  return std::exchange(idle_, {});
}

std::vector<count_t> crew::take_resigned() {
  return std::exchange(resigned_, {});
}

void crew::set_depth(member& of, count_t depth) noexcept {
  depth_ += depth - std::exchange(of.depth, depth);
}

} // namespace troupe::actors
