#pragma once

// The first pass of keyed work. A segment emits keys and values, which end up in partitions.

#include <troupe/detail/keyed/combiner.hpp>
#include <troupe/detail/keyed/folding.hpp>

namespace troupe::detail {

template <class K, class V>
using keyed_row = entry<stored_key<K>, V>;

/// What a mapper calls `emit`. `add` gets a probe for the key, and a value of its own.
template <class K, class V, class Add>
class emitter {
public:
  explicit emitter(Add add) : add_{add} {}

  template <key_argument<K> Key = K, class Value = V>
    requires std::constructible_from<V, Value>
  [[gnu::always_inline]] void operator()(Key&& key, Value&& value) const {
    V owned = static_cast<V>(std::forward<Value>(value));
    with_probe<K>(
        std::forward<Key>(key), [&]<class Probe>(Probe && probe) __attribute__((always_inline)) {
          add_(std::forward<Probe>(probe), std::move(owned));
        });
  }

private:
  Add add_;
};

/// Keeps every value.
template <class K, class V>
struct partitioning : nothing {
  using state = partitions<keyed_row<K, V>>;

  template <class Strip>
  void fold(state& into, const std::stop_token& /*stop*/, Strip strip) {
    const auto add = [&into]<class Probe>(Probe&& probe, V&& value) {
      const std::uint64_t hash = hash_key(probe);
      into.add(hash, std::forward<Probe>(probe), std::move(value));
    };
    strip(emitter<K, V, decltype(add)>{add});
  }

  void merge(state& into, state&& from, const std::stop_token& /*stop*/) {
    into.merge(std::move(from));
  }
};

/// Combines the values of equal keys as they come.
template <class K, class V, class Function>
struct combining : with_function<Function> {
  using state = combiner<stored_key<K>, V>;

  auto combine(const std::stop_token& stop) {
    return
        [this, &stop](V& into, V&& value) { combine_with(this->fn, stop, into, std::move(value)); };
  }

  template <class Strip>
  void fold(state& into, const std::stop_token& stop, Strip strip) {
    const auto add = [&into, both = combine(stop) ]<class Probe>(Probe && probe, V && value)
        __attribute__((always_inline)) {
      into.add(std::forward<Probe>(probe), std::move(value), both);
    };
    strip(emitter<K, V, decltype(add)>{add});
  }

  void merge(state& into, state&& from, const std::stop_token& /*stop*/) {
    into.merge(std::move(from));
  }
};

template <class K, class V, class Segment>
partitions<keyed_row<K, V>> partition_rows(passes& call, Segment rows) {
  return fold_rows(call, std::move(rows), partitioning<K, V>{});
}

/// A key may still be there once for each mapper.
template <class K, class V, class Function, class Segment>
partitions<keyed_row<K, V>> partition_combined(passes& call, Segment rows,
                                               const combining<K, V, Function>& folder) {
  auto all = fold_rows(call, std::move(rows), folder);
  auto large = all.take_unsealed();
  call.spread(large.size(), [&](std::size_t each) { large[each].seal(); });
  for (auto& each : large) {
    all.seal().merge(std::move(each.seal()));
  }
  return std::move(all.seal());
}

} // namespace troupe::detail
