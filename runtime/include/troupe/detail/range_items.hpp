#pragma once

// What a range's items are, and in what form they outlive the step that gave them.

#include <troupe/detail/copyable.hpp>

#include <functional>
#include <ranges>
#include <vector>

namespace troupe::detail {

/// A container that the call was given to keep, so its items may be moved. A pair of iterators
/// is none, which shows in that its items do not become const with it.
template <class Range>
concept owned = !std::is_reference_v<Range> && !std::ranges::view<std::remove_cv_t<Range>> &&
                !std::ranges::borrowed_range<Range> && std::ranges::range<const Range> &&
                !std::same_as<std::ranges::range_reference_t<Range>,
                              std::ranges::range_reference_t<const Range>>;

/// The item that a range's iterator refers to, as a function gets it.
template <class Range>
using item_in_place =
    std::conditional_t<owned<Range>,
                       std::remove_reference_t<std::ranges::range_reference_t<Range>>&&,
                       std::ranges::range_reference_t<Range>&&>;

/// Items stay where they are when the iterator moves on.
template <class Range>
concept stable = std::ranges::forward_range<Range> &&
                 std::is_lvalue_reference_v<std::ranges::range_reference_t<Range>>;

/// Whether `Leaf` holds for the type, or for a field of it, as `views::zip` and its kin give them.
template <template <class> class Leaf, class T>
inline constexpr bool in_some_field = Leaf<T>::value;
template <template <class> class Leaf, class... Ts>
inline constexpr bool in_some_field<Leaf, std::tuple<Ts...>> = (in_some_field<Leaf, Ts> || ...);
template <template <class> class Leaf, class A, class B>
inline constexpr bool in_some_field<Leaf, std::pair<A, B>> = in_some_field<Leaf, std::tuple<A, B>>;

/// A bit of a `vector<bool>` that can be written, or a run of them.
template <class T>
struct is_bit : std::is_same<T, std::vector<bool>::reference> {};
template <std::ranges::view T>
struct is_bit<T> : std::bool_constant<in_some_field<is_bit, std::ranges::range_reference_t<T>>> {};

/// A part of a single-pass range, as from `views::chunk`, which is gone after the next step.
template <class T>
struct is_fleeting : std::bool_constant<std::ranges::view<T> && !std::ranges::forward_range<T> &&
                                        std::copyable<T>> {};

template <class Range>
concept in_fleeting_parts =
    !std::ranges::forward_range<Range> && is_fleeting<std::ranges::range_reference_t<Range>>::value;

/// An item that needs its range no more.
template <class Range>
struct item_value : std::type_identity<std::ranges::range_value_t<Range>> {
  static_assert(std::ranges::forward_range<Range> ||
                    !in_some_field<is_fleeting, std::ranges::range_reference_t<Range>>,
                "troupe: a part of a single-pass range is gone before a worker sees it; put "
                "views::transform(ranges::to<std::vector>()) after the view that cuts the parts");
};
template <in_fleeting_parts Range>
struct item_value<Range>
    : std::type_identity<
          std::vector<std::ranges::range_value_t<std::ranges::range_value_t<Range>>>> {};

template <class Range>
using value_in = typename item_value<Range>::type;

/// What is kept of an item for its worker. A stand-in from a multi-pass range, such as a tuple of
/// references, is kept as it is, so that changes reach the container.
template <class Range, class Given = std::ranges::range_reference_t<Range>>
using slot_for = std::conditional_t<
    stable<Range>, std::reference_wrapper<std::remove_reference_t<Given>>,
    std::conditional_t<std::ranges::forward_range<Range> && !std::is_reference_v<Given>,
                       std::remove_cv_t<Given>, value_in<Range>>>;

/// Constructs the slot for the item at an iterator.
template <class Range>
void keep_item(slot_for<Range>* slot, const std::ranges::iterator_t<Range>& at) {
  constexpr bool moves =
      !copyable<slot_for<Range>> || requires { std::ranges::iterator_t<Range>::hands_over; };
  if constexpr (in_fleeting_parts<Range> && moves) {
    std::construct_at(slot, std::from_range, *at | std::views::as_rvalue);
  } else if constexpr (in_fleeting_parts<Range>) {
    std::construct_at(slot, std::from_range, *at);
  } else if constexpr (!std::ranges::forward_range<Range> && moves) {
    std::construct_at(slot, std::ranges::iter_move(at));
  } else {
    std::construct_at(slot, *at);
  }
}

} // namespace troupe::detail
