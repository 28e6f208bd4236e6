#include "common/place.hpp"

#include "common/command.hpp"

#include <fmt/format.h>

namespace troupe::app {

namespace {

constexpr std::int64_t most_local_nodes = 1000;

std::string stats_of(const cluster& nodes) {
  std::string text;
  for (const node_status& node : nodes.status()) {
    text += fmt::format(
        "node {}: {} items, busy {:.3f} s, {} bytes sent, {} bytes received, {} re-runs{}\n",
        node.address, node.items, seconds{node.busy}.count(), node.bytes_sent, node.bytes_received,
        node.reruns, node.connected ? "" : " (not connected)");
  }
  return text;
}

} // namespace

void place_flags::declare(flags& to, job& of) {
  job_ = &of;
  to.list({"--nodes", "A,B", "Work on these nodes, each HOST:PORT (see troupe node)"}, addresses_);
  to.count({"--local-nodes", "N", "Work on this many nodes, started on this machine"}, local_nodes_,
           1, most_local_nodes);
  to.toggle("--shared-files", "Nodes read their own copy of each file", shares_files_);
  to.text({"--key", "FILE", "The cluster key (default: ~/.config/troupe/cluster.key)"}, key_);
}

const cluster* place_flags::reach() {
  if (!addresses_.empty() && local_nodes_ > 0) {
    throw usage_error{"give --nodes or --local-nodes, not both"};
  }
  if (is_remote() && !nodes_) {
    const cluster_options how{.key = key_,
                              .on_note = [this](const std::string& text) { job_->note(text); }};
    try {
      nodes_ = local_nodes_ > 0 ? local_cluster(local_nodes_, how) : connect(addresses_, how);
    } catch (const std::invalid_argument& error) {
      throw usage_error{fmt::format("--nodes: {}", error.what())};
    }
    job_->add_stats([this] { return stats_of(*nodes_); });
  }
  return nodes_ ? &*nodes_ : nullptr;
}

} // namespace troupe::app
