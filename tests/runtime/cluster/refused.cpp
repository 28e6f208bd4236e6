// Calls that must not compile. The test looks for each one's message.

#include <troupe/cluster.hpp>

#ifdef TROUPE_TEST_REFUSED
struct opaque {
  int* pointer;
};

void refused(const troupe::cluster& nodes, const std::vector<int>& xs, int factor) {
  troupe::for_each(nodes, xs, [factor](int x) { return x * factor; });
  troupe::for_each(nodes, std::vector<opaque>{}, [](const opaque&) {});
  troupe::map(nodes, xs, [](int) { return opaque{}; });
  troupe::aggregate(
      nodes, xs, [] { return opaque{}; }, [](opaque&, int) {}, [](opaque&, opaque&&) {});
}
#endif
