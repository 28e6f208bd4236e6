#pragma once

// One suite, both topologies: a test that passes `test::here()` to its calls is built once for
// this process, and once with TROUPE_TEST_CLUSTER for two nodes.

#ifdef TROUPE_TEST_CLUSTER
#include <troupe/cluster.hpp>
#else
#include <troupe/detail/place.hpp>
#endif

namespace troupe::test {

#ifdef TROUPE_TEST_CLUSTER
inline const cluster& here() {
  static const cluster nodes = local_cluster(2);
  return nodes;
}
#else
inline local here() {
  return {};
}
#endif

} // namespace troupe::test
