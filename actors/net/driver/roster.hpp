#pragma once

#include "net/driver/session.hpp"
#include "net/link/child.hpp"

#include <troupe/actors/nodes.hpp>

#include <condition_variable>

namespace troupe::actors::net {

/// Who a driver's nodes are and which are connected. Each has a keeper: a thread that dials it,
/// listens to its lifeline, and dials again when it is lost.
class roster : public std::enable_shared_from_this<roster> {
public:
  struct member {
    node_status status;
    /// Null while it is not connected.
    std::shared_ptr<session> live;
    bool tried = false;
    bool refused = false;
    /// The last thing noted about it.
    std::string noted;
  };

  /// A node at an address, or a child to start.
  struct source {
    endpoint where;
    std::unique_ptr<child_node> child;
  };

  roster(roster_settings how, const std::filesystem::path& key_file);

  /// Starts the keepers, and returns once a node has answered and the others have had a moment
  /// or, with `await_all`, the whole timeout.
  void open(std::vector<source> sources, bool await_all);
  /// Disconnects, and ends the children.
  void close();

  /// Calls `use` with the members, which do not change meanwhile.
  template <class Function>
  auto visit(Function use) {
    const std::scoped_lock lock{mutex_};
    return use(members_);
  }

  /// Each node's address, and why it is not connected.
  static std::string problems(const std::vector<member>& all);

  [[nodiscard]] duration grace() const { return how_.grace; }

private:
  void keep(std::size_t index, source from);
  void attend(std::size_t index, const endpoint& where);
  /// Records that a node is connected, or else its `problem`.
  void update(std::size_t index, std::shared_ptr<session> live, const std::string& problem,
              bool refused = false);
  void note_changes();

  const roster_settings how_;
  const tls_context key_;
  doorbell closing_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<member> members_;
  std::size_t keepers_ = 0;

  /// Held while calling `on_note`, and taken before `mutex_`.
  std::mutex note_mutex_;
  bool noting_ = false;
};

} // namespace troupe::actors::net
