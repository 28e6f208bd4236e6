#pragma once

// The steps that take one `In` at a time, as links of a chain.

#include <troupe/detail/keyed/chain.hpp>

namespace troupe::detail {

template <class In, class Function>
struct map_step {
  using row = result_of<Function, In&&>;
  static constexpr const char* name = "map";
  static constexpr bool one_to_one = true;
  template <class Held>
  static constexpr bool may_stay = predictable<Held, In&&>;

  template <class Bound, class Given, class Emit>
  static auto apply(Bound& fn, const std::stop_token& stop, Given&& given, Emit& emit) {
    return emit(call_with_row<In>(fn, stop, std::forward<Given>(given)));
  }
};

template <class In>
struct filter_step {
  using row = In;
  static constexpr const char* name = "filter";
  static constexpr bool one_to_one = false;
  template <class Held>
  static constexpr bool may_stay = predictable<Held, In&>;

  template <class Bound, class Given, class Emit>
  static void apply(Bound& keep, const std::stop_token& stop, Given&& given, Emit& emit) {
    if (call_with_row<In>(keep, stop, given)) {
      emit(std::forward<Given>(given));
    }
  }
};

/// Calling a worker's function with `Given` may make a `Row` of it, which lasts only for the call.
template <class Bound, class Row, class Given>
concept may_copy_row =
    (copyable<Row> || (!std::is_reference_v<Given> && std::constructible_from<Row, Given>)) &&
    !(std::same_as<std::remove_cvref_t<Given>, Row> &&
      (std::is_invocable_v<Bound&, const std::stop_token&, Given> ||
       std::is_invocable_v<Bound&, const std::stop_token&, Given&>));

template <class In, class Function>
struct flat_map_step {
  using row = row_of<result_of<Function, In&&>>;
  static constexpr const char* name = "flat_map";
  static constexpr bool one_to_one = false;
  template <class Held>
  static constexpr bool may_stay = predictable<Held, In&&>;

  template <class Bound, class Given, class Emit>
  static void apply(Bound& fn, const std::stop_token& stop, Given&& given, Emit& emit) {
    using returned = decltype(call_with_row<In>(fn, stop, std::forward<Given>(given)));
    // A view or a generator may refer to its row, so a copy made for the call must outlast the
    // loop.
    if constexpr (!owned<returned> && may_copy_row<Bound, In, Given>) {
      apply(fn, stop, In(std::forward<Given>(given)), emit);
    } else {
      decltype(auto) rows = call_with_row<In>(fn, stop, std::forward<Given>(given));
      for (auto&& each : rows) {
        leave_if_stopped(stop);
        emit_element<row>(static_cast<item_in_place<decltype(rows)>>(each), emit);
      }
    }
  }
};

/// Takes a pair, or any row of two fields, apart into a key and a value.
struct split_step {
  static constexpr bool one_to_one = false;

  template <class Bound, class Given, class Emit>
  static void apply(Bound& /*fn*/, const std::stop_token& /*stop*/, Given&& given, Emit& emit) {
    auto& [key, value] = given; // A keyed step needs rows of two fields.
    if constexpr (std::is_reference_v<Given>) {
      emit(key, value);
    } else {
      emit(static_cast<decltype(key)&&>(key), static_cast<decltype(value)&&>(value));
    }
  }
};

template <class Row>
auto field_types(Row& row) {
  [[maybe_unused]] auto& [key, value] = row; // A keyed step needs rows of two fields.
  return std::type_identity<
      std::pair<std::remove_cvref_t<decltype(key)>, std::remove_cvref_t<decltype(value)>>>{};
}
template <class Row>
using key_of = typename decltype(field_types(std::declval<Row&>()))::type::first_type;
template <class Row>
using value_of = typename decltype(field_types(std::declval<Row&>()))::type::second_type;

/// Makes the whole row a key.
struct as_key_step {
  static constexpr bool one_to_one = false;

  template <class Bound, class Given, class Emit>
  static void apply(Bound& /*fn*/, const std::stop_token& /*stop*/, Given&& given, Emit& emit) {
    emit(std::forward<Given>(given), nothing{});
  }
};

} // namespace troupe::detail
