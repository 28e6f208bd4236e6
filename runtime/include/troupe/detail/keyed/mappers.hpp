#pragma once

// The first pass of keyed work. A segment emits keys and values, which end up in partitions.

#include <troupe/detail/keyed/combiner.hpp>
#include <troupe/detail/keyed/folding.hpp>

namespace troupe::detail {

template <class K, class V>
using bucket_for = bucket<stored_key<K>, V>;

/// What a mapper calls `emit`. `add` gets a probe for the key, and a value of its own.
template <class K, class V, class Add>
class emitter {
public:
  explicit emitter(Add add) : add_{add} {}

  template <stands_for<K> Key = K, stands_for<V> Value = V>
  [[gnu::always_inline]] void operator()(Key&& key, Value&& value) const {
    V owned = static_cast<V>(std::forward<Value>(value));
    const auto add = [&](auto&& probe) __attribute__((always_inline)) {
      add_(std::forward<decltype(probe)>(probe), std::move(owned));
    };
    with_probe<K>(std::forward<Key>(key), add);
  }

private:
  Add add_;
};

/// Keeps every value.
template <class K, class V>
struct partitioning : nothing {
  using state = partitions<bucket_for<K, V>>;
  using workbench = state;
  static constexpr bool may_stay = true;

  template <class Strip>
  void fold(workbench& into, const std::stop_token& /*stop*/, Strip strip) {
    const auto add = [&into]<class Probe>(Probe&& probe, V&& value) {
      into.of(hash_key(probe)).add(std::forward<Probe>(probe), std::move(value));
    };
    strip(emitter<K, V, decltype(add)>{add});
  }

  state seal(workbench& rows, const std::stop_token& /*stop*/) { return std::move(rows); }

  void merge(state& into, state&& from, const std::stop_token& /*stop*/) {
    into.merge(std::move(from));
  }
};

/// Combines the values of equal keys as they come. A key may still be there several times.
template <class K, class V, class Function>
struct combining : with_function<Function> {
  /// On a cluster, a state costs more to send than to combine, and each worker sends many.
  static constexpr bool travels = !std::is_reference_v<Function>;
  static constexpr bool may_stay = combine_arguments<Function, V>::may_stay;

  using state = combined_rows<stored_key<K>, V>;
  using workbench = combiner<stored_key<K>, V>;

  auto combine(const std::stop_token& stop) {
    return
        [this, &stop](V& into, V&& value) { combine_with(this->fn, stop, into, std::move(value)); };
  }

  template <class Strip>
  void fold(workbench& into, const std::stop_token& stop, Strip strip) {
    const auto both = combine(stop);
    const auto add = [&into, &both]<class Probe>(Probe&& probe, V&& value) {
      into.add(std::forward<Probe>(probe), std::move(value), both);
    };
    strip(emitter<K, V, decltype(add)>{add});
  }

  state seal(workbench& rows, const std::stop_token& stop) {
    // Values that are dear to combine are worth sharing out, however few their keys.
    state sealed = std::move(rows).seal(travels || !is_cheap<V>);
    for (std::size_t i = 0; travels && i < partition_count; ++i) {
      sealed.spilled->compact(i, combine(stop));
    }
    return sealed;
  }

  void merge(state& into, state&& from, const std::stop_token& stop) {
    into.merge(std::move(from));
    if constexpr (travels) {
      into.spilled->keep_small(combine(stop));
    }
  }
};

} // namespace troupe::detail
