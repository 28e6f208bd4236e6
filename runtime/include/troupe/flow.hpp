#pragma once

#include <troupe/detail/flow/keyed_steps.hpp>
#include <troupe/detail/flow/line_file.hpp>
#include <troupe/running_flow.hpp>

namespace troupe {

/// A description of rows and of the steps that make them. Nothing runs before an end is called,
/// and each such call runs it anew. Copies are cheap, and stand for the same steps: one that feeds
/// two branches runs once. Keyed steps take rows of two fields, such as pairs; they give nothing
/// until their input ends, hold their data in memory, and keep no order.
template <place Place, class Node>
class flow {
public:
  using row = typename Node::row;

  explicit flow(std::shared_ptr<Node> last) : node_{std::move(last)} {}

  /// Replaces each row with `fn(row)`.
  template <returns_a_value_for<row&&> Function>
  [[nodiscard]] auto map(Function fn) const {
    return then<detail::map_step<row, Function>>(std::move(fn));
  }

  /// Keeps the rows for which `keep(row)` is true.
  template <returns_a_value_for<row&> Function>
  [[nodiscard]] auto filter(Function keep) const {
    return then<detail::filter_step<row>>(std::move(keep));
  }

  /// Replaces each row with the elements of the range `fn(row)`.
  template <accepts<row&&> Function>
    requires std::ranges::input_range<detail::result_of<Function, row&&>>
  [[nodiscard]] auto flat_map(Function fn) const {
    return then<detail::flat_map_step<row, Function>>(std::move(fn));
  }

  /// Gives a `pair<K, V>` for each key. `combine(a, b)` joins two values, in any order.
  template <class Function>
  [[nodiscard]] auto reduce_by_key(Function combine) const {
    using step = detail::reduce_by_key_step<detail::key_of<row>, detail::value_of<row>, Function>;
    return holding(step{std::move(combine)});
  }

  /// Gives a `pair<K, vector<V>>` for each key.
  [[nodiscard]] auto group_by_key() const {
    return holding(detail::group_by_key_step<detail::key_of<row>, detail::value_of<row>>{});
  }

  /// Gives a `tuple<K, L, R>` for every pairing of rows with equal keys.
  template <class... Other>
  [[nodiscard]] auto join(const flow<Other...>& right) const {
    return joined<false, false>(right);
  }

  /// Also keeps the left rows that have no partner: `tuple<K, L, optional<R>>`.
  template <class... Other>
  [[nodiscard]] auto left_join(const flow<Other...>& right) const {
    return joined<true, false>(right);
  }

  /// Also keeps the right rows that have no partner: `tuple<K, optional<L>, R>`.
  template <class... Other>
  [[nodiscard]] auto right_join(const flow<Other...>& right) const {
    return joined<false, true>(right);
  }

  /// Keeps the rows of both sides: `tuple<K, optional<L>, optional<R>>`.
  template <class... Other>
  [[nodiscard]] auto outer_join(const flow<Other...>& right) const {
    return joined<true, true>(right);
  }

  /// Gives a `tuple<K, vector<L>, vector<R>>` for each key of either side.
  template <class... Other>
  [[nodiscard]] auto cogroup(const flow<Other...>& right) const {
    return with_both<detail::cogroup_reducer>(right);
  }

  /// Puts the rows in order. Equal rows keep theirs.
  template <class Less = std::less<>>
    requires std::predicate<Less&, const row&, const row&>
  [[nodiscard]] auto sort(Less less = {}) const {
    return holding(detail::sort_step<row, Less>{std::move(less)});
  }

  /// Gives each row once, in no set order.
  [[nodiscard]] auto distinct() const { return holding(detail::distinct_step<row>{}); }

  /// Runs the flow and returns its rows.
  /// Like `reduce` and `write_lines`, it blocks until all workers have stopped, and rethrows the
  /// first exception.
  std::vector<row> collect(const options& opts = {}) const {
    return run(opts, [](detail::passes& /*call*/, auto rows) { return rows.collect(); });
  }

  /// Runs the flow and joins `init`, once, and all rows with `combine(a, b)`, in any order.
  /// Either argument may be a row or an earlier result. If only the first can be a result, as in
  /// `(long, int)`, the calling thread adds the rows one by one.
  template <class Init, class Function>
  auto reduce(Init init, Function combine, const options& opts = {}) const {
    using result = typename detail::reduced<Init, row, Function>::type;
    return run(opts, [&](detail::passes& call, auto rows) {
      return detail::reduce_rows<Place>(call, rows, static_cast<result>(std::move(init)), combine);
    });
  }

  /// Runs the flow and writes each row as a line: text, a number, or a pair or tuple of them with
  /// tabs between. The file appears whole, or whatever was at `path` stays.
  void write_lines(const std::string& path, const options& opts = {}) const {
    detail::whole_file file{path};
    run(opts, [&](detail::passes& call, auto rows) {
      call.keep_time();
      file.await_reader(call.token());
      rows.template stream<detail::line_writer>(std::bind_front(&detail::whole_file::write, &file));
      return detail::nothing{};
    });
    file.commit();
  }

  /// An end for `start`, which pushes each row to `out`. Its element may be an aggregate of a
  /// pair's or tuple's fields. A bounded channel needs a reader while the flow runs.
  template <class Element>
  flow_end<detail::channel_node<Node, Element>> to(channel<Element>& out) const {
    return {std::make_shared<detail::channel_node<Node, Element>>(node_, out)};
  }

  /// The plan, as Graphviz text.
  [[nodiscard]] std::string dot() const { return flow_end<Node>{node_}.dot(); }

private:
  template <place, class>
  friend class flow;

  template <class Next, class... Arguments>
  static flow<Place, Next> make(Arguments&&... arguments) {
    return flow<Place, Next>{std::make_shared<Next>(std::forward<Arguments>(arguments)...)};
  }

  template <class Step, class Function>
  auto then(Function fn) const {
    return make<detail::step_node<Node, Step, Function>>(node_, std::move(fn));
  }

  template <class Step, class... Second>
  auto holding(Step step, const std::shared_ptr<Second>&... second) const {
    return make<detail::holding_node<Step, Node, Second...>>(std::move(step), node_, second...);
  }

  template <template <class, class, class> class Reducer, class Right>
  auto with_both(const Right& right) const {
    using k = std::common_type_t<detail::key_of<row>, detail::key_of<typename Right::row>>;
    using l = detail::value_of<row>;
    using r = detail::value_of<typename Right::row>;
    return holding(detail::two_sided_step<k, l, r, Reducer<k, l, r>>{}, right.node_);
  }

  template <bool KeepLeft, bool KeepRight, class Right>
  auto joined(const Right& right) const {
    return with_both<detail::join_kind<KeepLeft, KeepRight>::template reducer>(right);
  }

  template <class End>
  auto run(const options& opts, End end) const {
    detail::node* const ends[] = {node_.get()};
    detail::plan whole{opts, ends};
    return detail::result_of_passes(whole.call, [&] {
      return end(whole.call, detail::reader<detail::node_list<Node>, Node>{whole, *node_});
    });
  }

  std::shared_ptr<Node> node_;
};

/// A flow of the items of any range or channel. It keeps an rvalue; an lvalue must outlive it.
template <place Place, std::ranges::input_range Range>
[[nodiscard]] auto from(const Place& where, Range&& inputs) {
  using source = detail::source_node<Place, Range>;
  return flow<Place, source>{std::make_shared<source>("from", where, std::forward<Range>(inputs))};
}

template <std::ranges::input_range Range>
[[nodiscard]] auto from(Range&& inputs) {
  return troupe::from(local{}, std::forward<Range>(inputs));
}

} // namespace troupe
