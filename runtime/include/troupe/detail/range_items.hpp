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

template <class Range>
struct item_value : std::type_identity<std::ranges::range_value_t<Range>> {
  static_assert(std::ranges::forward_range<Range> ||
                    !in_some_field<is_fleeting, std::ranges::range_reference_t<Range>>,
                "troupe: a part of a single-pass range is gone before a worker sees it; put "
                "views::transform(ranges::to<std::vector>()) after the view that cuts the parts");
};

/// An item that needs its range no more.
template <class Range>
using value_in = typename item_value<Range>::type;

template <in_fleeting_parts Range>
struct item_value<Range>
    : std::type_identity<std::vector<value_in<std::ranges::range_value_t<Range>>>> {};

/// What is kept of an item that is not `stable`. A stand-in from a multi-pass range, such as a
/// tuple of references, is kept as it is, so that changes reach the container.
template <class Range, class Given = std::ranges::range_reference_t<Range>>
struct kept_item
    : std::conditional<std::ranges::forward_range<Range> && !std::is_reference_v<Given>,
                       std::remove_cv_t<Given>, value_in<Range>> {};
template <class... Views, class Given>
struct kept_item<std::ranges::zip_view<Views...>, Given>
    : std::type_identity<
          std::tuple<std::conditional_t<stable<Views>, std::ranges::range_reference_t<Views>,
                                        typename kept_item<Views>::type>...>> {};

template <class Range>
using slot_for = std::conditional_t<
    stable<Range>,
    std::reference_wrapper<std::remove_reference_t<std::ranges::range_reference_t<Range>>>,
    typename kept_item<std::remove_cvref_t<Range>, std::ranges::range_reference_t<Range>>::type>;

template <class T>
inline constexpr bool is_stand_in = false;
template <class... Fields>
inline constexpr bool is_stand_in<std::tuple<Fields...>> =
    (std::is_reference_v<Fields> || ...) || (is_stand_in<Fields> || ...);

/// Adds the items of a fleeting part to a vector.
template <class Part, class T>
void gather(Part part, std::vector<T>& into);

/// Makes a `Kept` of what an iterator gave. It moves only the fields that it cannot copy.
template <class Kept, class Given>
Kept kept(Given&& given) {
  if constexpr (std::same_as<Kept, Given> || std::is_reference_v<Kept>) {
    return std::forward<Given>(given);
  } else if constexpr (is_fleeting<Given>::value) {
    Kept all;
    detail::gather(given, all);
    return all;
  } else if constexpr (is_stand_in<Given>) {
    return [&]<std::size_t... Field>(std::index_sequence<Field...>) {
      // NOLINTBEGIN(bugprone-use-after-move): each field is taken once.
      return Kept{detail::kept<std::tuple_element_t<Field, Kept>>(
          std::get<Field>(std::forward<Given>(given)))...};
      // NOLINTEND(bugprone-use-after-move)
    }(std::make_index_sequence<std::tuple_size_v<Kept>>{});
  } else if constexpr (copyable<Kept>) {
    return static_cast<Kept>(std::forward<Given>(given));
  } else {
    return static_cast<Kept>(static_cast<std::remove_reference_t<Given>&&>(given));
  }
}

template <class Part, class T>
void gather(Part part, std::vector<T>& into) {
  for (auto at = part.begin(); at != part.end(); ++at) {
    into.push_back(detail::kept<T>(*at));
  }
}

/// Constructs the slot for the item at an iterator, and calls `publish`. A part that an exception
/// cuts short is published too, as the serial loop would have seen its items.
template <class Range, class Publish>
void keep_item(slot_for<Range>* slot, const std::ranges::iterator_t<Range>& at, Publish publish) {
  if constexpr (in_fleeting_parts<Range>) {
    std::construct_at(slot);
    try {
      detail::gather(*at, *slot);
    } catch (...) {
      slot->empty() ? std::destroy_at(slot) : publish();
      throw;
    }
  } else if constexpr (requires { std::ranges::iterator_t<Range>::hands_over; }) {
    std::construct_at(slot, std::ranges::iter_move(at));
  } else {
    ::new (static_cast<void*>(slot)) slot_for<Range>(detail::kept<slot_for<Range>>(*at));
  }
  publish();
}

} // namespace troupe::detail
