#pragma once

// Reading a node. One that has a single reader is fused into that reader's pass. One that has more
// gets a pass of its own, which copies its rows to a channel for each.
//
// Every node has a `row`, the `input_nodes`, and `feed<Whole>(run, use)`, which calls `use` with
// the segment of its rows. `Whole` lists the nodes at the ends of the flow.

#include <troupe/detail/flow/draining.hpp>
#include <troupe/detail/flow/plan.hpp>

namespace troupe::detail {

template <class... Nodes>
struct node_list {};

/// How many paths lead from nodes of the type `Wanted` to these. Only one with several can be
/// shared, so the others never have the code for that compiled.
template <class Wanted, class... Nodes>
consteval int paths_from(node_list<Nodes...> /*ends*/) {
  return (0 + ... +
          (std::same_as<Wanted, Nodes> ? 1 : paths_from<Wanted>(typename Nodes::input_nodes{})));
}

/// The channels from a shared node to its readers.
template <class Row>
class fork {
  using element = stored<Row>;

public:
  fork(std::size_t readers, const options& opts)
      : capacity_{static_cast<std::size_t>(std::min<count_t>(opts.window.value_or(most), most))} {
    for (std::size_t i = 0; i < readers; ++i) {
      open_.push_back(branches_.emplace_back(std::make_unique<channel<element>>(capacity_)).get());
    }
  }

  /// Each reader calls it once.
  [[nodiscard]] channel<element>& claim() { return *branches_[claimed_++]; }

  /// Returns whether any reader is left. No branch gets more than a channel's worth ahead, so one
  /// thread can read the outputs in turn.
  bool copy(std::span<element> rows, const std::stop_token& stop) {
    while (!rows.empty() && !open_.empty()) {
      const std::span<element> some = rows.first(std::min(rows.size(), capacity_));
      rows = rows.subspan(some.size());
      const channel<element>* const last = open_.back();
      std::erase_if(open_, [&](channel<element>* branch) {
        if (branch == last) {
          return !branch->push_all(some, stop);
        }
        std::vector<element> copies(some.begin(), some.end());
        return !branch->push_all(copies, stop);
      });
    }
    return !open_.empty();
  }

  void close() noexcept {
    for (channel<element>* branch : open_) {
      branch->close();
    }
  }

private:
  static constexpr count_t most = 2048;

  std::size_t capacity_;
  std::vector<std::unique_ptr<channel<element>>> branches_;
  std::vector<channel<element>*> open_;
  std::atomic<std::size_t> claimed_{0};
};

/// One reader's access to a node.
template <class Whole, class Node>
class reader {
  static constexpr bool may_be_shared = paths_from<Node>(Whole{}) > 1 && !Node::rereadable;

public:
  using row = typename Node::row;

  reader(plan& run, node& from) : run_{run}, node_{static_cast<Node&>(from)} {}

  /// Whether something else may have to wait until this is read.
  [[nodiscard]] bool urgent() const noexcept { return Node::live || run_.forks(); }

  /// Calls `use` with the segment of the node's rows.
  template <class Use>
  auto feed(Use use) const {
    if constexpr (may_be_shared) {
      if (run_.readers(node_) > 1) {
        if constexpr (copyable<row>) {
          return use(segment<typename Node::place, channel<stored<row>>&, each_item<row>>{
              node_.where, branch(), {}, pass_over::rows});
        } else {
          refuse_flow("rows that feed two branches must be copyable");
        }
      }
    }
    return node_.template feed<Whole>(run_, use);
  }

  [[nodiscard]] std::vector<row> collect() const {
    if constexpr (Node::holds_rows && !may_be_shared) {
      return node_.template rows<Whole>(run_);
    } else {
      return feed(
          [&](auto rows) { return collect_rows<row>(run_.call, nearest(std::move(rows))); });
    }
  }

  /// As `stream_rows`.
  template <class Writer, class Deliver>
  void stream(Deliver deliver) const {
    feed(streaming<Writer>(deliver));
  }

private:
  template <class Writer, class Deliver>
  auto streaming(Deliver& deliver) const {
    return [&](auto rows) {
      stream_rows<Writer>(run_.call, nearest(std::move(rows)), Node::holds_rows, deliver);
    };
  }

  /// The first reader to come starts the node's pass.
  channel<stored<row>>& branch() const {
    actors::hold held{run_.lock};
    std::shared_ptr<void>& state = run_.branches(node_);
    const bool first = !state;
    if (first) {
      state = std::make_shared<fork<row>>(run_.readers(node_), run_.call.opts());
    }
    auto& branches = *static_cast<fork<row>*>(state.get());
    held.release();
    if (first) {
      run_.call.beside([*this, &branches] { fill(branches); });
    }
    return branches.claim();
  }

  void fill(fork<row>& branches) const {
    auto copy = std::bind_front(&fork<row>::copy, &branches);
    node_.template feed<Whole>(run_, streaming<row_writer<row>>(copy));
    branches.close();
  }

  plan& run_;
  Node& node_;
};

} // namespace troupe::detail
