#pragma once

// What the ends of a flow do with its rows.

#include <troupe/detail/flow/nodes.hpp>
#include <troupe/detail/keyed/folding.hpp>

namespace troupe::detail {

/// The folder of `reduce`. A state starts with its first row, so that `init` is used once.
template <class T, class Function>
struct reducing : with_function<Function> {
  using state = std::optional<T>;
  using workbench = state;
  static constexpr bool may_stay = combine_arguments<Function, T>::may_stay;

  template <class Strip>
  void fold(state& into, const std::stop_token& stop, Strip strip) {
    if (!into) {
      strip([&]<class Row>(Row&& row) { add(into, std::forward<Row>(row), stop); });
      return;
    }
    T total = std::move(*into); // No row can alias a local, so the loop vectorises.
    strip(
        [&]<class Row>(Row&& row) { combine_with(this->fn, stop, total, std::forward<Row>(row)); });
    *into = std::move(total);
  }

  state seal(state& total, const std::stop_token& /*stop*/) { return std::move(total); }

  void merge(state& into, state&& from, const std::stop_token& stop) {
    if (from) {
      add(into, std::move(*from), stop);
    }
  }

  template <class Row>
  void add(state& into, Row&& row, const std::stop_token& stop) {
    if (into) {
      combine_with(this->fn, stop, *into, std::forward<Row>(row));
    } else {
      into.emplace(std::forward<Row>(row));
    }
  }
};

/// What `reduce` gives: the type that the function returns, or else that of `init`.
template <class Init, class Row, class Function>
struct reduced {
  using type = Init;
};
template <class Init, class Row, class Function>
  requires(!std::is_void_v<std::invoke_result_t<Function&, Init, Row>>)
struct reduced<Init, Row, Function> {
  using type = std::remove_cvref_t<std::invoke_result_t<Function&, Init, Row>>;
};

/// The function's second parameter holds a `Row`, but not every `T`.
template <class Function, class T, class Row>
concept narrows_second = std::is_arithmetic_v<T> && requires(Function& fn, T total, Row row) {
  fn(total, {row});
  requires !requires { fn(total, {total}); };
};

/// Whether the function can join two workers' totals, and a row can start one.
template <class Function, class T, class Row>
concept joins_totals =
    stands_for<Row, T> && !narrows_second<Function, T, Row> &&
    (callable<Function, T, T> || callable<Function, T&, T> || callable<Function, T&, T&>);

template <class Place, class T, class Reader, class Function>
T reduce_rows(passes& call, Reader input, T total, Function& fn) {
  using row = typename Reader::row;
  if constexpr (joins_totals<Function, T, row>) {
    reducing<T, held<Place, Function>> folder{{fn}};
    if (auto all =
            input.feed([&](auto rows) { return fold_rows(call, std::move(rows), folder); })) {
      combine_with(fn, call.token(), total, std::move(*all));
    }
  } else {
    input.template stream<row_writer<row>>([&](auto rows, const std::stop_token& stop) {
      for (auto each = rows.begin(); each != rows.end() && !stop.stop_requested(); ++each) {
        combine_with(fn, stop, total, std::move(unwrap(*each)));
      }
      return !stop.stop_requested();
    });
  }
  return total;
}

/// A row as the element of an output channel, which may be an aggregate of its fields.
template <class Element, class Row>
Element as_element(Row&& row) {
  if constexpr (std::convertible_to<Row, Element>) {
    return std::forward<Row>(row);
  } else if constexpr (is_tuple<Row>) {
    return std::apply([](auto&&... field) { return Element{std::move(field)...}; }, row);
  } else {
    return Element{std::forward<Row>(row)};
  }
}

/// An end that writes to a channel.
struct output_node : node {
  output_node(std::shared_ptr<node> from, const void* to)
      : node{"to", std::move(from)}, target{to} {}

  /// Closes the channel, or fails it if there is an error.
  virtual void finish(std::exception_ptr error) noexcept = 0;

  const void* const target;
};

template <class Input, class Element>
class channel_node final : public output_node {
  using row = typename Input::row;

public:
  using input = Input;

  channel_node(std::shared_ptr<Input> from, channel<Element>& to)
      : output_node{std::move(from), &to}, channel_{to} {}

  void finish(std::exception_ptr error) noexcept override { channel_.fail(std::move(error)); }

  template <class Whole>
  static void pump(plan& run, output_node& end) {
    channel<Element>& to = static_cast<channel_node&>(end).channel_;
    reader<Whole, Input>{run, *end.inputs[0]}.template stream<row_writer<row>>(
        [&](std::span<stored<row>> rows, const std::stop_token& stop) {
          if constexpr (std::same_as<stored<row>, Element>) {
            return push_rows(to, rows, stop);
          } else {
            return std::ranges::all_of(rows, [&](stored<row>& each) {
              auto element = as_element<Element>(std::move(unwrap(each)));
              return push_rows(to, std::span<Element>{std::addressof(element), 1}, stop);
            });
          }
        });
  }

private:
  channel<Element>& channel_;
};

} // namespace troupe::detail
