#pragma once

#include <troupe/detail/flow/ends.hpp>

namespace troupe {
namespace detail {

/// An end of a flow, and the code that runs it.
struct output {
  std::shared_ptr<output_node> end;
  void (*pump)(plan&, output_node&);
};

} // namespace detail

/// What `flow::to` returns. Nothing runs until it is given to `start`.
template <class Node>
struct [[nodiscard]] flow_end {
  /// The plan, as Graphviz text.
  [[nodiscard]] std::string dot() const {
    detail::node* const ends[] = {node.get()};
    return detail::dot_of(ends);
  }

  std::shared_ptr<Node> node;
};

/// A flow that runs while its owner does something else. Any thread may call its functions.
/// Dropping it cancels it, and waits for the functions that are running.
class [[nodiscard]] running_flow {
public:
  running_flow(const options& opts, std::span<const detail::output> outputs);
  running_flow(running_flow&&) noexcept;
  running_flow& operator=(running_flow&&) noexcept;
  ~running_flow();

  /// Waits until every row is in its channel. Rethrows the flow's first exception.
  void wait() const;
  /// Stops the flow and returns at once. If it had not ended, its channels fail with `cancelled`.
  void cancel() const;
  /// The plan, as Graphviz text.
  [[nodiscard]] std::string dot() const;

private:
  class state;
  std::unique_ptr<state> state_;
};

/// Starts the flow that leads to all `ends`, and returns at once. Each channel is closed after its
/// last row. An error anywhere stops everything, and fails the channels that are still open.
/// Inputs and channels must outlive the result.
template <class... Nodes>
  requires(sizeof...(Nodes) > 0)
running_flow start(const options& opts, const flow_end<Nodes>&... ends) {
  using whole = detail::node_list<typename Nodes::input...>;
  const detail::output outputs[] = {{ends.node, &Nodes::template pump<whole>}...};
  return {opts, outputs};
}

template <class... Nodes>
  requires(sizeof...(Nodes) > 0)
running_flow start(const flow_end<Nodes>&... ends) {
  return troupe::start(options{}, ends...);
}

} // namespace troupe
