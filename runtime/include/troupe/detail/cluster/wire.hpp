#pragma once

// How functions, items and results become bytes, and what is refused at compile time.

#include <troupe/actors/remote.hpp>
#include <troupe/detail/cluster/archives.hpp>
#include <troupe/detail/place.hpp>
#include <troupe/detail/stored.hpp>
#include <troupe/outcome.hpp>

#include <cereal/types/array.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/deque.hpp>
#include <cereal/types/list.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/tuple.hpp>
#include <cereal/types/unordered_map.hpp>
#include <cereal/types/unordered_set.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <expected>

namespace troupe::detail {

template <class T>
concept has_codec = cereal::traits::is_output_serializable<T, wire_out>::value &&
                    cereal::traits::is_input_serializable<T, wire_in>::value;

/// cereal knows no `std::expected`.
template <class T, has_codec E>
  requires std::is_void_v<T> || has_codec<T>
void save(wire_out& out, const std::expected<T, E>& result) {
  out(result.has_value());
  if (!result.has_value()) {
    out(result.error());
  } else if constexpr (!std::is_void_v<T>) {
    out(*result);
  }
}

template <class T, std::default_initializable E>
void load(wire_in& in, std::expected<T, E>& result) {
  bool has_value = false;
  in(has_value);
  result = has_value ? std::expected<T, E>{} : std::expected<T, E>{std::unexpect};
  if (!has_value) {
    in(result.error());
  } else if constexpr (!std::is_void_v<T>) {
    in(*result);
  }
}

/// A type whose values are nothing but their bytes, so that a run of them is one copy.
template <class T>
concept plain_number = std::is_arithmetic_v<T> && !std::same_as<T, bool>;

template <class Archive>
struct wire {
  template <class Function>
  static void function(Archive& archive, Function& fn) {
    if constexpr (has_codec<Function> && std::is_class_v<Function>) {
      archive(fn);
    } else {
      static_assert(std::is_empty_v<Function>,
                    "troupe: a function that runs on a cluster must be a lambda without captures, "
                    "an empty object, or an object with a cereal `serialize`");
    }
  }

  static void bytes(Archive& archive, const void* data, std::size_t size) {
    if constexpr (std::same_as<Archive, wire_out>) {
      archive.put(data, size);
    } else {
      archive.get(const_cast<void*>(data), size);
    }
  }
};

/// Where a decoded value came from.
struct provenance {
  actors::count_t index;
  const std::string& node;
};

/// Encodes and decodes one item, result or state.
template <class T>
struct codec {
  static constexpr bool exists = has_codec<T> && std::is_default_constructible_v<T>;

  static void encode(wire_out& out, const T& value) {
    if constexpr (exists) {
      out(value);
    }
  }

  static T decode(wire_in& in, const provenance& /*from*/) {
    if constexpr (exists) {
      T value = T();
      in(value);
      return value;
    } else {
      std::abort(); // A `static_assert` has said why.
    }
  }
};

template <>
struct codec<void> {
  static constexpr bool exists = true;
};

/// An entry of a map.
template <class K, class V>
struct codec<std::pair<const K, V>> {
  static constexpr bool exists = codec<K>::exists && codec<V>::exists;

  static void encode(wire_out& out, const std::pair<const K, V>& entry) {
    codec<K>::encode(out, entry.first);
    codec<V>::encode(out, entry.second);
  }

  static std::pair<const K, V> decode(wire_in& in, const provenance& from) {
    return {codec<K>::decode(in, from), codec<V>::decode(in, from)};
  }
};

template <class T>
struct codec<outcome<T>> {
  static constexpr bool exists = codec<T>::exists;

  static void encode(wire_out& out, const outcome<T>& result) {
    out(result.has_value());
    if (!result.has_value()) {
      out(actors::describe(result.error()));
    } else if constexpr (!std::is_void_v<T>) {
      codec<T>::encode(out, result.value());
    }
  }

  static outcome<T> decode(wire_in& in, const provenance& from) {
    if (!codec<bool>::decode(in, from)) {
      const actors::remote_error error{codec<std::string>::decode(in, from), from.node};
      return outcome<T>{from.index, std::make_exception_ptr(error)};
    }
    if constexpr (std::is_void_v<T>) {
      return outcome<T>{from.index};
    } else {
      return outcome<T>{from.index, std::in_place, codec<T>::decode(in, from)};
    }
  }
};

/// To be called while handling an exception: throws one that says `what` did not decode, and why.
[[noreturn]] void throw_undecodable(const char* what, const std::string& node);

/// Runs `read` on `bytes`, which it must use up. `node` sent them, or the driver if that is empty.
template <class Read>
void decode_all(std::string_view bytes, const char* what, const std::string& node, Read read) {
  try {
    wire_in in{bytes};
    read(in);
    in.expect_end();
  } catch (...) {
    throw_undecodable(what, node);
  }
}

} // namespace troupe::detail
