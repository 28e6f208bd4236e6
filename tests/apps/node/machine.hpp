#pragma once

#include "apps/support/node_process.hpp"
#include "support/temp_folder.hpp"

namespace troupe::test {

/// A machine's own configuration and working folder.
struct machine {
  [[nodiscard]] launch here() const {
    return {.environment = {"XDG_CONFIG_HOME=" + folder.path()}, .folder = folder.path()};
  }
  [[nodiscard]] std::string key() const { return folder.path("troupe/cluster.key"); }

  /// Runs the command, with three words on its standard input.
  [[nodiscard]] outcome troupe(const std::vector<std::string>& arguments) const {
    return run(arguments, "to be to\n", here());
  }

  /// The word count of that input.
  static constexpr std::string_view counted = "to\t2\nbe\t1\n";

  temp_folder folder;
};

} // namespace troupe::test
