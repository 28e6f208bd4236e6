#pragma once

#include <troupe/actors/job.hpp>

#include <algorithm>
#include <string>

namespace troupe::actors::net {

/// The items of one job that were on nodes when these died.
class suspects {
public:
  /// A node died, holding the items from `begin` up to `end`.
  void strike(count_t begin, count_t end, std::string node) {
    strikes_.push_back({begin, end, std::move(node)});
  }

  /// The nodes that died holding this item.
  [[nodiscard]] std::vector<std::string> victims(count_t item) const {
    std::vector<std::string> nodes;
    for (const entry& each : strikes_) {
      if (each.begin <= item && item < each.end) {
        nodes.push_back(each.node);
      }
    }
    return nodes;
  }

  /// The most strikes against any item from `begin` up to `end`.
  [[nodiscard]] count_t most(count_t begin, count_t end) const {
    count_t found = 0;
    for (const entry& each : strikes_) {
      if (each.begin < end && begin < each.end) {
        found = std::max(found, std::ssize(victims(std::max(begin, each.begin))));
      }
    }
    return found;
  }

private:
  struct entry {
    count_t begin;
    count_t end;
    std::string node;
  };

  std::vector<entry> strikes_;
};

} // namespace troupe::actors::net
