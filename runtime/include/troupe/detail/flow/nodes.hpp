#pragma once

// The three kinds of node: a source, a step that takes one row at a time, and one that needs all.

#include <troupe/detail/flow/reader.hpp>

namespace troupe::detail {

template <class Place, class Row, class... Inputs>
struct typed_node : node {
  using place = Place;
  using row = Row;
  using input_nodes = node_list<Inputs...>;
  /// Rows come from a channel, a pipe or the like, whose writer may wait for them to be read.
  static constexpr bool live = (Inputs::live || ...);
  /// Each branch can read the node by itself.
  static constexpr bool rereadable = false;
  /// The node has `rows<Whole>(run)`, which gives them all.
  static constexpr bool holds_rows = false;

  typed_node(const char* step_name, const Place& at, std::shared_ptr<Inputs>... from)
      : node{step_name, std::move(from)...}, where{at} {}

  const Place where;
};

template <class Range>
inline constexpr bool is_channel = false;
template <class T>
inline constexpr bool is_channel<channel<T>&> = true;

/// Counts a flow among a channel's readers from its start, so that writers are released even if it
/// stops before its pass begins.
template <class Input>
class seat_at_channel {
public:
  template <class Channel>
  seat_at_channel(Channel& from, const std::stop_token& stop) : input_{from} {
    input_.open(stop);
  }
  ~seat_at_channel() { input_.close({}, true); }

private:
  Input input_;
};

/// `Range` is as a forwarding reference deduces it: an lvalue is referred to, an rvalue is kept.
template <class Place, class Range>
class source_node final : public typed_node<Place, row_of<Range>> {
  /// The first run takes the range away.
  static constexpr bool used_up = !std::is_reference_v<Range> && !copyable<Range>;
  /// Other branches and later runs read the same items, so a step that changes one gets a copy.
  using as_const = const std::remove_reference_t<Range>&;
  using lent = std::conditional_t<std::ranges::input_range<as_const> && copyable<row_of<Range>>,
                                  as_const, Range&>;

public:
  static constexpr bool live = input_for<Range>::supply != actors::supply::indexed;
  static constexpr bool rereadable = std::ranges::forward_range<Range> && !used_up &&
                                     !std::ranges::view<std::remove_cvref_t<Range>>;

  source_node(const char* step_name, const Place& at, Range&& range)
      : source_node::typed_node{step_name, at}, range_(std::forward<Range>(range)) {}

  void prepare([[maybe_unused]] plan& run) override {
    if constexpr (is_channel<Range>) {
      run.call.watch_jobs();
      run.seat(*this) =
          std::make_shared<seat_at_channel<input_for<Range>>>(range_, run.call.token());
    } else if (used_up && spent_.exchange(true)) {
      refuse_flow("a flow that owns a move-only input can run only once");
    }
  }

  template <class Whole, class Use>
  auto feed([[maybe_unused]] plan& run, Use use) {
    const std::shared_ptr<void> seat = is_channel<Range> ? std::move(run.seat(*this)) : nullptr;
    using passed = std::conditional_t<used_up, Range&&, lent>;
    return use(segment_of(this->where, static_cast<passed>(range_), pass_over::input));
  }

private:
  Range range_;
  std::atomic<bool> spent_{false};
};

/// A step that joins the chain of its input.
template <class Input, class Step, class Function>
class step_node final : public typed_node<typename Input::place, typename Step::row, Input> {
public:
  step_node(const std::shared_ptr<Input>& from, Function fn)
      : step_node::typed_node{Step::name, from->where, from}, fn_{std::move(fn)} {}

  template <class Whole, class Use>
  auto feed(plan& run, Use use) {
    return reader<Whole, Input>{run, *this->inputs[0]}.feed(
        [&](auto rows) { return use(std::move(rows).template then<Step>(fn_)); });
  }

private:
  Function fn_;
};

/// A step that gives nothing until its inputs have ended. `step(call, where, readers...)` returns
/// all its rows, which the next steps share out afresh: a slow row holds up no partition.
template <class Step, class First, class... Second>
class holding_node final
    : public typed_node<typename First::place, typename Step::row, First, Second...> {
public:
  static constexpr bool holds_rows = true;

  holding_node(Step step, const std::shared_ptr<First>& first, std::shared_ptr<Second>... second)
      : holding_node::typed_node{Step::name, first->where, first, std::move(second)...},
        step_{std::move(step)} {}

  template <class Whole>
  std::vector<typename Step::row> rows(plan& run) {
    return step_(run.call, this->where, reader<Whole, First>{run, *this->inputs[0]},
                 reader<Whole, Second>{run, *this->inputs[1]}...);
  }

  template <class Whole, class Use>
  auto feed(plan& run, Use use) {
    return use(segment_of(this->where, rows<Whole>(run), pass_over::rows));
  }

private:
  Step step_;
};

} // namespace troupe::detail
