#pragma once

// The network as the runtime sees it: a driver's set of nodes, and being a node.

#include <troupe/actors/remote.hpp>
#include <troupe/actors/run.hpp>

#include <filesystem>
#include <vector>

namespace troupe::actors {

/// One node, and what it has done for this driver so far.
struct node_status {
  std::string address = {};
  bool connected = false;
  /// Why it is not connected.
  std::string problem = {};
  /// How many items it runs at once by default. 0 until it has answered.
  count_t workers = 0;
  /// Items that it finished, and its workers' time on them.
  count_t items = 0;
  duration busy{};
  count_t bytes_sent = 0;
  count_t bytes_received = 0;
  /// Items that it held when it was lost, and that had to run again.
  count_t reruns = 0;
};

struct roster_settings {
  std::string build;
  std::filesystem::path key;
  duration timeout;
  duration heartbeat_timeout;
  duration grace;
  std::function<void(const std::string&)> on_note;
};

/// A driver's nodes. It stays connected to them, and redials those that are lost.
class nodes {
public:
  /// Both throw `cluster_error` unless a node answers.
  static std::shared_ptr<nodes> connect(const std::vector<std::string>& addresses,
                                        roster_settings how);
  /// Runs this program `count` times, with `arguments`.
  static std::shared_ptr<nodes> spawn(count_t count, const std::vector<std::string>& arguments,
                                      roster_settings how);

  virtual ~nodes() = default;

  [[nodiscard]] virtual std::vector<node_status> status() const = 0;

  /// Changes `how` so that the job's workers are on these nodes.
  virtual void relocate(settings& how, remote_job work) const = 0;
};

struct node_settings {
  std::string build;
  /// `HOST:PORT`. A child of `nodes::spawn` has a `parent` instead.
  std::string listen;
  int parent = 0;
  std::filesystem::path key;
  count_t workers = 1;
  runner_maker make_runner = nullptr;
};

/// Serves drivers until SIGTERM or SIGINT, and ends the process. Throws if it cannot start.
[[noreturn]] void serve(const node_settings& how);

/// Writes a new cluster key to `file`, or to the default place if that is empty, and returns
/// where. Throws rather than replace a key.
std::filesystem::path make_key(const std::filesystem::path& file);

} // namespace troupe::actors
