#pragma once

// Inputs, items and errors for the library's tests.

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <iterator>
#include <numeric>
#include <optional>
#include <vector>

namespace troupe::test {

using std::int64_t;

inline std::vector<int> numbers(int count) {
  std::vector<int> all(static_cast<std::size_t>(count));
  std::ranges::iota(all, 0);
  return all;
}

template <class Range>
std::vector<std::ranges::range_value_t<Range>> read_all(Range&& range) {
  std::vector<std::ranges::range_value_t<Range>> all;
  for (auto&& each : range) {
    all.push_back(std::move(each));
  }
  return all;
}

/// How often each item was seen.
using sightings = std::vector<std::atomic<int>>;

inline bool each_seen(const sightings& seen, int times) {
  return std::ranges::all_of(seen, [times](int each) { return each == times; });
}

/// An exception that is no `std::exception`, so only that very one can be taken for it.
struct boom {
  int id = 0;
};

/// The id of the `boom` that `work` throws.
inline std::optional<int> boom_from(const std::function<void()>& work) {
  try {
    work();
  } catch (const boom& thrown) {
    return thrown.id;
  }
  return std::nullopt;
}

/// A move-only value with no default constructor, which counts its instances.
class tracked {
public:
  static inline std::atomic<int> alive{0};

  explicit tracked(int number) : value{number} { ++alive; }
  tracked(tracked&& other) noexcept : tracked{other.value} {}
  ~tracked() { --alive; }

  int value;
};

/// The single-pass range 0, 1, 2 and so on. Each step asks `more(n)` whether there is an item n.
class generator {
public:
  explicit generator(std::function<bool(int)> more) : more_{std::move(more)} {}

  struct iterator {
    using value_type = int;
    using difference_type = std::ptrdiff_t;

    int operator*() const { return at; }
    iterator& operator++() {
      valid = (*more)(++at);
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return !valid; }

    const std::function<bool(int)>* more;
    int at;
    bool valid;
  };

  [[nodiscard]] iterator begin() const { return {&more_, 0, more_(0)}; }
  [[nodiscard]] std::default_sentinel_t end() const { return {}; }

private:
  std::function<bool(int)> more_;
};

inline generator endless() {
  return generator{[](int) { return true; }};
}

inline generator up_to(int count) {
  return generator{[count](int at) { return at < count; }};
}

/// One type for most functions in the tests, which keeps their compile time down.
using task = std::function<int(int)>;

inline const task identity = [](int x) { return x; };

} // namespace troupe::test
