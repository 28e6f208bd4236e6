#pragma once

#include "net/link/socket.hpp"

#include <sys/types.h>

#include <string>
#include <vector>

namespace troupe::actors::net {

/// This program, run again as a node on loopback. It dies with the thread that starts it.
class child_node {
public:
  /// The descriptor on which a child finds its listening socket.
  static constexpr int inherited_socket = 3;

  explicit child_node(std::vector<std::string> arguments) : arguments_{std::move(arguments)} {}
  child_node(const child_node&) = delete;
  child_node& operator=(const child_node&) = delete;
  ~child_node();

  /// Starts the process unless it is running, and returns where it listens.
  const endpoint& ensure_running();

private:
  bool ended();

  std::vector<std::string> arguments_;
  endpoint where_{"127.0.0.1", 0};
  pid_t pid_ = 0;
};

/// For the child to call: has it killed when `parent` ends, and returns its listening socket.
descriptor become_child_of(pid_t parent);

} // namespace troupe::actors::net
