#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace troupe {

/// This process, as the place where a call runs. It is the default.
struct local {};
class cluster;

/// Where a call runs: its optional first argument.
template <class Place>
concept place = std::same_as<Place, local> || std::same_as<Place, cluster>;

namespace detail {

template <class Place>
inline constexpr bool is_local = std::same_as<Place, local>;

/// How a blocking call keeps a function: by reference, unless it has to travel.
template <class Place, class Function>
using held = std::conditional_t<is_local<Place>, Function&, std::decay_t<Function>>;

/// What a cluster's archive does for code that does not include cereal.
template <class Archive>
struct wire;

/// Saves or loads a function object's parameters, and refuses one that cannot travel.
template <class Archive, class Function>
void serialize_function(Archive& archive, Function& function) {
  wire<Archive>::function(archive, function);
}

/// Saves or loads `size` raw bytes.
template <class Archive, class Byte>
void serialize_bytes(Archive& archive, Byte* data, std::size_t size) {
  wire<Archive>::bytes(archive, data, size);
}

} // namespace detail
} // namespace troupe
