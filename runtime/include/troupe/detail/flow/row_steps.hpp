#pragma once

// The steps that take one `In` at a time, as links of a chain.

#include <troupe/detail/keyed/chain.hpp>

namespace troupe::detail {

/// Binds to a parameter only if `Given` would with no conversion.
template <class Given>
struct unconverted {
  operator Given&&() const;
};

/// Only such a function can be asked about an argument without compiling its body.
template <class Function>
inline constexpr bool has_one_signature =
    !std::is_class_v<Function> || requires { &Function::operator(); };
template <class Init, class Function>
inline constexpr bool has_one_signature<per_worker_function<Init, Function>> =
    has_one_signature<Function>;

template <class Bound, class Given>
concept takes_row = std::is_invocable_v<Bound&, const std::stop_token&, Given>;

/// The function would get a copy of its row that lasts only for the call. What it returns may refer
/// to that row, so the step makes the copy, and keeps it while later steps run.
template <class Function, class Bound, class Row, class Given>
concept needs_own_row = ((!std::same_as<std::remove_cvref_t<Given>, Row> &&
                          has_one_signature<Function> && !takes_row<Bound, unconverted<Given>>) ||
                         !(takes_row<Bound, Given> || takes_row<Bound, Given&>)) &&
                        std::constructible_from<Row, Given>;

template <class In, class Function>
struct map_step {
  using row = result_of<Function, In&&>;
  static constexpr const char* name = "map";
  static constexpr bool one_to_one = true;
  template <class Held>
  static constexpr bool may_stay = predictable<Held, In&&>;

  template <class Bound, class Given, class Emit>
  static auto apply(Bound& fn, const std::stop_token& stop, Given&& given, Emit& emit) {
    if constexpr (needs_own_row<Function, Bound, In, Given>) {
      return apply(fn, stop, In(std::forward<Given>(given)), emit);
    } else {
      return emit(call_with_row<In>(fn, stop, std::forward<Given>(given)));
    }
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

template <class In, class Function>
struct flat_map_step {
  using row = row_of<result_of<Function, In&&>>;
  static constexpr const char* name = "flat_map";
  static constexpr bool one_to_one = false;
  template <class Held>
  static constexpr bool may_stay = predictable<Held, In&&>;

  template <class Bound, class Given, class Emit>
  static void apply(Bound& fn, const std::stop_token& stop, Given&& given, Emit& emit) {
    if constexpr (needs_own_row<Function, Bound, In, Given>) {
      apply(fn, stop, In(std::forward<Given>(given)), emit);
    } else {
      decltype(auto) rows = call_with_row<In>(fn, stop, std::forward<Given>(given));
      for (auto&& each : rows) {
        leave_if_stopped(stop);
        if constexpr (in_fleeting_parts<decltype(rows)>) {
          emit(kept<row>(auto(each)));
        } else {
          emit_element<row>(static_cast<item_in_place<decltype(rows)>>(each), emit);
        }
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
