#pragma once

#include <troupe/actors/job.hpp>
#include <troupe/detail/stored.hpp>

namespace troupe::detail {

/// The results of the items from `begin` up to `end`.
struct piece {
  virtual ~piece() = default;
  /// Destroys the results, and keeps their room for other items.
  virtual void clear() noexcept {}
  actors::count_t begin = 0;
  actors::count_t end = 0;
};

template <class T>
struct piece_of final : piece {
  piece_of() = default;
  piece_of(piece_of&&) noexcept = default;

  void clear() noexcept override {
    constexpr std::size_t kept_bytes = 16 << 10;
    if (results.capacity() * sizeof(stored<T>) > kept_bytes) {
      std::vector<stored<T>>{}.swap(results);
    }
    results.clear();
  }

  /// Adds the result of the next item.
  template <class Make>
  void put(actors::count_t /*at*/, Make make) {
    results.push_back(make());
  }

  /// Lets `add` append any number of results: all of them, or none if it throws.
  template <class Add>
  void append(Add add) {
    const std::size_t before = results.size();
    try {
      add(results);
    } catch (...) {
      while (results.size() > before) {
        results.pop_back();
      }
      throw;
    }
  }

  std::vector<stored<T>> results;
};

} // namespace troupe::detail
