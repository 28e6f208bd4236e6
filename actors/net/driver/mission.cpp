#include "net/driver/mission.hpp"

namespace troupe::actors::net {
namespace {

/// After this many deaths the job ends, even though no single item is to blame.
constexpr count_t most_strikes = 5;

std::string joined(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) {
    text += (text.empty() ? "" : ", ") + name;
  }
  return text;
}

/// A node's workers for each that it asks for.
double load(count_t workers, const roster::member& node) {
  return static_cast<double>(workers) / static_cast<double>(node.status.workers);
}

void fail(graph& job, const cluster_error& error) {
  job.stop(ending::failed, std::make_exception_ptr(error), error.item());
}

} // namespace

mission::mission(std::shared_ptr<roster> nodes, remote_job work, count_t workers)
    : nodes_{std::move(nodes)}, work_{std::move(work)}, workers_{workers},
      posted_(nodes_->visit([](auto& all) { return all.size(); })) {}

std::optional<posting> mission::emptiest(bool within_size) {
  return nodes_->visit([&](const std::vector<roster::member>& all) -> std::optional<posting> {
    std::optional<std::size_t> best;
    for (std::size_t node = 0; node < all.size(); ++node) {
      if (all[node].live && (!within_size || posted_[node] < all[node].status.workers) &&
          (!best || load(posted_[node], all[node]) < load(posted_[*best], all[*best]))) {
        best = node;
      }
    }
    if (!best) {
      return std::nullopt;
    }
    return posting{*best, all[*best].status.address, all[*best].live};
  });
}

std::optional<posting> mission::vacancy() {
  const std::scoped_lock lock{mutex_};
  return workers_ > 0 && hired_ >= workers_ ? std::nullopt : emptiest(workers_ == 0);
}

caf::actor mission::hire(const std::shared_ptr<graph>& shared, seat kind, count_t number) {
  std::optional<posting> at = vacancy();
  if (!at) {
    return nullptr;
  }
  {
    const std::scoped_lock lock{mutex_};
    ++posted_[at->node];
    ++hired_;
    stranded_since_.reset();
  }
  return spawn_envoy(shared, kind, number, shared_from_this(), std::move(*at));
}

void mission::review(graph& job) {
  std::unique_lock lock{mutex_};
  if (emptiest(false)) {
    stranded_since_.reset();
  } else if (!stranded_since_) {
    stranded_since_ = clock::now();
  } else if (clock::now() - *stranded_since_ >= nodes_->grace()) {
    const cluster_error error{
        accusation_ + (accusation_.empty() ? "" : "; ") +
            "all nodes are gone, and none came back within the grace period: " +
            nodes_->visit(roster::problems),
        accused_};
    lock.unlock();
    fail(job, error);
  }
}

bool mission::is_crowded(const posting& at) {
  if (workers_ == 0) {
    return false;
  }
  const std::scoped_lock lock{mutex_};
  const std::optional<posting> other = hired_ < workers_ ? std::nullopt : emptiest(false);
  return other && nodes_->visit([&](const auto& all) {
    return load(posted_[other->node], all[other->node]) < load(posted_[at.node] - 1, all[at.node]);
  });
}

void mission::vacate(const posting& at) {
  const std::scoped_lock lock{mutex_};
  --posted_[at.node];
  --hired_;
}

void mission::record(const posting& at, const node_status& more) {
  nodes_->visit([&](auto& all) {
    node_status& sum = all[at.node].status;
    sum.items += more.items;
    sum.busy += more.busy;
    sum.bytes_sent += more.bytes_sent;
    sum.bytes_received += more.bytes_received;
    sum.reruns += more.reruns;
  });
}

count_t mission::strikes(const span& items) {
  const std::scoped_lock lock{mutex_};
  return suspects_.most(items.begin, items.end);
}

void mission::mourn(graph& job, const posting& at, const std::vector<span>& items,
                    std::optional<count_t> running) {
  std::optional<cluster_error> verdict;
  std::unique_lock lock{mutex_};
  for (const span& each : items) {
    suspects_.strike(each.begin, each.end, at.address);
    if (!verdict && suspects_.most(each.begin, each.end) >= most_strikes) {
      verdict.emplace(std::to_string(most_strikes) + " nodes died holding items " +
                      std::to_string(each.begin) + " to " + std::to_string(each.end - 1) +
                      ", the last of them " + at.address);
    }
  }
  if (const auto victims = running ? suspects_.victims(*running) : std::vector<std::string>{};
      victims.size() >= 2) {
    accused_ = running;
    accusation_ = "item " + std::to_string(*running) + " killed " + std::to_string(victims.size()) +
                  " nodes (" + joined(victims) + ")";
    // When every node is gone, the cause may lie outside. One that comes back will tell.
    if (victims.size() > 2 || emptiest(false)) {
      verdict.emplace(accusation_, accused_);
    }
  }
  lock.unlock();
  if (verdict) {
    fail(job, *verdict);
  }
}

} // namespace troupe::actors::net
