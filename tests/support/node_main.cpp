// The linker puts this in front of Catch2's main, so that a suite can be its own node.

#include "temp_folder.hpp"

#include <troupe/nodes.hpp>

// NOLINTBEGIN(readability-identifier-naming): the linker chooses the names.
extern "C" int __real_main(int argc, char** argv);

extern "C" int __wrap_main(int argc, char** argv) {
  troupe::serve_if_node(argc, argv);
  const troupe::test::temp_folder config;
  setenv("XDG_CONFIG_HOME", config.path().c_str(), 1);
  return __real_main(argc, argv);
}
// NOLINTEND(readability-identifier-naming)
