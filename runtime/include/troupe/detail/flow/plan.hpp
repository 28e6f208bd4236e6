#pragma once

// A flow is a graph of nodes. This is the part of it that knows no row type.

#include <troupe/actors/sync.hpp>
#include <troupe/detail/keyed/passes.hpp>

#include <string>

namespace troupe::detail {

class plan;

/// A source, a step or an end. Flows that were made from one another share their nodes.
class node {
public:
  node(const char* step_name, std::shared_ptr<node> first = {}, std::shared_ptr<node> second = {});
  node(const node&) = delete;
  virtual ~node();

  /// Called once before a run starts, on the caller's thread.
  virtual void prepare(plan& /*run*/) {}

  const char* const name;
  const std::shared_ptr<node> inputs[2];
};

/// The graph that leads to `ends`, as Graphviz text.
[[nodiscard]] std::string dot_of(std::span<node* const> ends);

/// Throws `std::logic_error`.
[[noreturn]] void refuse_flow(const char* cause);

/// One run of a graph.
class plan {
public:
  plan(const options& opts, std::span<node* const> ends);
  ~plan();

  /// How many steps and ends read a node.
  [[nodiscard]] std::size_t readers(const node& of) const;
  /// Whether any node has more than one reader.
  [[nodiscard]] bool forks() const noexcept;

  /// The channels to a shared node's readers. `lock` guards the pointer.
  [[nodiscard]] std::shared_ptr<void>& branches(const node& of);
  /// A source's hold on its channel.
  [[nodiscard]] std::shared_ptr<void>& seat(const node& of);
  /// Lets go of all channels, once no pass runs.
  void release() noexcept;

  passes call;
  actors::spin_lock lock;

private:
  struct census;
  std::unique_ptr<census> census_;
};

} // namespace troupe::detail
