#pragma once

// The passes that bring a segment's rows to this process: all at once, or as they are ready.

#include <troupe/channel.hpp>
#include <troupe/detail/keyed/chain.hpp>
#include <troupe/detail/keyed/gathering.hpp>
#include <troupe/stream.hpp>

namespace troupe::detail {

/// The state of a `per_worker` function: a chain's hand.
template <class Chain>
struct hand_maker {
  typename Chain::hand operator()() { return typename Chain::hand{steps}; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(steps);
  }

  Chain steps;
};

template <class Chain, class Function, class... Args>
inline constexpr bool stays<per_worker_function<hand_maker<Chain>, Function>, Args...> =
    Chain::may_stay;

template <class Row, class Item>
struct return_row {
  template <class Hand>
  Row operator()(Hand& steps, Item item, const std::stop_token& stop) const {
    return steps(stop, static_cast<Item>(item),
                 []<class Given>(Given&& row) -> Row { return std::forward<Given>(row); });
  }
};

/// `Writer::write(results, row)` appends a row.
template <class Writer, class Item>
struct append_rows {
  template <class Hand>
  void operator()(Hand& steps, Item item, std::vector<stored<typename Writer::result>>& results,
                  const std::stop_token& stop) const {
    steps(stop, static_cast<Item>(item),
          [&]<class Given>(Given&& row) { Writer::write(results, std::forward<Given>(row)); });
  }
};

template <class Row>
struct row_writer {
  using result = Row;

  template <class Given>
  static void write(std::vector<stored<Row>>& results, Given&& row) {
    results.emplace_back(std::forward<Given>(row));
  }
};

template <class Writer, class Place, class Range, class Chain>
auto appending_kernel(segment<Place, Range, Chain>& rows) {
  using item = item_of<Place, Range>;
  using result = typename Writer::result;
  using function = per_worker_function<hand_maker<Chain>, append_rows<Writer, item>>;
  using kernel = item_kernel<function, item, yield::many, result, std::vector<stored<result>>&>;
  return kernel{per_worker(hand_maker<Chain>{rows.steps}, append_rows<Writer, item>{})};
}

/// Rows that no step touches have no reason to visit the nodes.
template <class Segment>
Segment nearest(Segment rows) {
  return rows;
}
template <class Range, class Row>
auto nearest(segment<cluster, Range, each_item<Row>> rows) {
  static constexpr local here;
  return segment<local, Range, each_item<Row>>{here, rows.take_items(), {}, rows.kind};
}

template <class Row, class Place, class Range, class Chain>
std::vector<Row> collect_rows(passes& call, segment<Place, Range, Chain> rows) {
  pass step{call, rows.kind};
  if constexpr (Chain::one_to_one && input_for<Range>::supply == actors::supply::indexed) {
    using item = item_of<Place, Range>;
    auto fn = per_worker(hand_maker<Chain>{rows.steps}, return_row<Row, item>{});
    slot_sink<Row> sink{static_cast<count_t>(std::ranges::size(rows.items))};
    step.execute(rows.where, rows.take_items(), map_kernel<decltype(fn), item>{std::move(fn)},
                 sink);
    return sink.take();
  } else {
    pile_sink<Row> sink;
    step.execute(rows.where, rows.take_items(), appending_kernel<row_writer<Row>>(rows), sink);
    return gather(call, sink.take());
  }
}

/// Calls `deliver(results, stop)` with each run of results that is ready. Once that returns false
/// it gets no more: either `stop` has fired, or nobody wants them.
template <class Writer, class Segment, class Deliver>
void stream_rows(passes& call, Segment rows, bool keep_order, Deliver deliver) {
  pass step{call, rows.kind};
  step.opts().ordered |= keep_order;
  call.keep_time();
  auto results =
      open_stream(rows.where, rows.take_items(), appending_kernel<Writer>(rows), step.opts());
  const auto watched = step.watch(results.token());
  for (bool wanted = true; wanted || results.token().stop_requested();) {
    const auto some = results.next_piece();
    if (some.empty()) {
      return;
    }
    wanted = wanted && deliver(some, results.token());
  }
}

/// Moves rows into a channel. After `stop`, it still delivers those that fit.
template <class T>
bool push_rows(channel<T>& to, std::span<T> rows, const std::stop_token& stop) {
  for (;; rows = rows.subspan(1)) {
    rows = rows.subspan(to.try_push_some(rows));
    if (rows.empty() || !to.push(std::move(rows.front()), stop)) {
      return rows.empty();
    }
  }
}

} // namespace troupe::detail
