#pragma once

#include "brc/table/slot.hpp"

#include <utility>

namespace troupe::app::brc {

/// Owns vacant slots, on huge pages where the system has them.
class slot_array {
public:
  slot_array() = default;
  /// `size` is a power of two.
  explicit slot_array(std::size_t size);
  ~slot_array();

  slot_array(slot_array&& other) noexcept : slots_{std::exchange(other.slots_, {})} {}
  slot_array& operator=(slot_array&& other) noexcept {
    std::swap(slots_, other.slots_);
    return *this;
  }

  [[nodiscard]] slot_span span() const { return slots_; }

private:
  slot_span slots_;
};

} // namespace troupe::app::brc
