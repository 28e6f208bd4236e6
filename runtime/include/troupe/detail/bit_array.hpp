#pragma once

#include <troupe/detail/stored.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace troupe::detail {

/// The bits of a `std::vector<bool>`, which many threads may set at once.
class bit_array {
public:
  explicit bit_array(std::size_t size);

  /// Stores `flags` from bit `first` on. No bit is stored twice.
  void store(std::size_t first, std::span<const flag> flags) noexcept;
  [[nodiscard]] std::vector<bool> finish() const;

private:
  std::vector<std::uint64_t> words_;
  std::size_t size_;
};

/// Stored results as the caller gets them: flags become bits.
template <class T>
std::vector<T> as_results(std::vector<T>&& results) noexcept {
  return std::move(results);
}
std::vector<bool> as_results(std::vector<flag>&& results);

} // namespace troupe::detail
