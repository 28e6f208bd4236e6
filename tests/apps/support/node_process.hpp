#pragma once

#include "apps/support/process.hpp"

#include <chrono>
#include <filesystem>
#include <stdexcept>
#include <thread>

namespace troupe::test {

/// A node with one worker, in a process of its own on loopback.
class node_process : public process {
public:
  /// `troupe node`, with more flags.
  explicit node_process(std::vector<std::string> flags = {}, const launch& how = {})
      : process{with(std::move(flags), {"node", "--listen", "127.0.0.1:0", "-j", "1"}), how},
        address_{await_address()} {}

  struct itself {
    std::string listen = "127.0.0.1:0";
  };

  /// This test program, as its own node.
  explicit node_process(const itself& at)
      : process{{"--troupe-node", at.listen, "-j", "1"},
                {.program = std::filesystem::read_symlink("/proc/self/exe")}},
        address_{await_address()} {}

  [[nodiscard]] const std::string& address() const { return address_; }

private:
  static std::vector<std::string> with(std::vector<std::string> last,
                                       const std::vector<std::string>& first) {
    last.insert(last.begin(), first.begin(), first.end());
    return last;
  }

  std::string await_address() {
    const std::string line = await_out("\n");
    const std::string start = "listening on ";
    if (!line.starts_with(start)) {
      throw std::runtime_error{"a node began with: " + line};
    }
    return line.substr(start.size(), line.find('\n') - start.size());
  }

  std::string address_;
};

/// Waits for a state of another process, which sends no event. False after half a minute.
inline bool eventually(const std::function<bool()>& holds) {
  for (int tries = 0; tries < 6000; ++tries) {
    if (holds()) {
      return true;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{5});
  }
  return false;
}

} // namespace troupe::test
