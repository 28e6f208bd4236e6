#include <troupe/cluster.hpp>

int main(int argc, char** argv) {
  troupe::serve_if_node(argc, argv);
  const auto nodes = troupe::local_cluster(2);
  const auto squares = troupe::map(nodes, std::vector{1, 2, 3}, [](int x) { return x * x; });
  return squares == std::vector{1, 4, 9} ? 0 : 1;
}
