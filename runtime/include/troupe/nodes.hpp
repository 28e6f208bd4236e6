#pragma once

// Reaching nodes, and being one. To run calls on them, include <troupe/cluster.hpp>.

#include <troupe/actors/nodes.hpp>
#include <troupe/detail/place.hpp>
#include <troupe/retry.hpp>

namespace troupe {

namespace detail {
template <class Place, class Range, class Kernel, class Sink>
class job_at;
} // namespace detail

using actors::cluster_error;
using actors::node_status;
using actors::remote_error;

/// The last argument of `connect` and `local_cluster`.
struct cluster_options {
  /// The cluster key. Default: `$XDG_CONFIG_HOME/troupe/cluster.key`, which is made on first use
  /// if all nodes are on this machine.
  std::filesystem::path key = {};
  /// For a node to answer.
  seconds timeout{4};
  /// A node that sends no heartbeat for this long is lost. Its items may take any time.
  seconds heartbeat_timeout{3};
  /// How long a job waits with no node at all, before it throws `cluster_error`.
  seconds grace{10};
  /// Is told, on any thread, when a node cannot be reached, is lost, or joins. By default the
  /// text goes to standard error.
  std::function<void(const std::string&)> on_note = {};
};

/// A set of nodes, as the first argument of a call. It stays connected and redials those that are
/// lost. Copies share the connections, and any number of threads and jobs may use them at once.
class cluster {
public:
  explicit cluster(std::shared_ptr<actors::nodes> connected) : nodes_{std::move(connected)} {}

  /// Each node, and what it has done for this cluster so far.
  [[nodiscard]] std::vector<node_status> status() const { return nodes_->status(); }

private:
  template <class Place, class Range, class Kernel, class Sink>
  friend class detail::job_at;

  std::shared_ptr<actors::nodes> nodes_;
};

/// Connects to nodes at `HOST:PORT`. Throws `cluster_error` unless one answers. The others are
/// noted, and join when they can.
[[nodiscard]] cluster connect(const std::vector<std::string>& addresses,
                              const cluster_options& opts = {});

/// Starts this program `count` times, as nodes on loopback that share the CPUs. One that dies is
/// started again. They end with the cluster, or with this process however it ends.
/// `main` must have called `serve_if_node`.
[[nodiscard]] cluster local_cluster(std::int64_t count, const cluster_options& opts = {});

/// Call it first in `main`. Returns at once unless the command line is
/// `--troupe-node HOST:PORT [--key FILE] [--root DIR] [-j N]`, which makes this process a node.
void serve_if_node(int argc, const char* const* argv);

/// How a node serves.
struct node_options {
  /// Port 0 picks a free one.
  std::string listen = "127.0.0.1:7700";
  /// As `cluster_options::key`. Only a node on loopback makes one.
  std::filesystem::path key = {};
  /// The folder under which it reads shared files.
  std::string root = ".";
  /// Items at once, for each job that does not set `workers`. Default: `usable_cpus()`.
  std::optional<std::int64_t> workers = {};
};

/// Prints `listening on HOST:PORT` and serves drivers until SIGTERM or SIGINT, which end the
/// process. Throws if it cannot start.
[[noreturn]] void serve(const node_options& opts = {});

/// Writes a new cluster key to `file`, or to the default place, and returns where it is. Throws
/// rather than replace a key.
std::filesystem::path make_key(const std::filesystem::path& file = {});

} // namespace troupe
