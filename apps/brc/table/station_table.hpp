#pragma once

#include "brc/table/slot_array.hpp"
#include "brc/table/totals.hpp"

#include <troupe/options.hpp>

#include <memory>
#include <string>
#include <vector>

namespace troupe::app::brc {

using hash_function = std::uint32_t (*)(std::string_view spelling);

/// Totals for each spelling of a name, such as `Oslo` and `"Oslo"`. Only checked spellings get in,
/// so a row that matches one needs no check of its name.
class station_table {
public:
  explicit station_table(hash_function hash) : hash_{hash} {}

  /// Null if the table does not have it. Slots stay where they are until the next `insert`.
  [[nodiscard]] slot* find(std::string_view spelling) const;

  /// The slot of `spelling`, which is not empty and holds no line feed. It is made if need be.
  slot& insert(std::string_view spelling);

  /// Makes room for `size` spellings in all. A new table has no slots.
  void reserve(std::size_t size);

  void add(slot& to, nanos value);

  /// Does the same without asking whether the value fits the slot.
  void add_exact(slot& to, nanos value) {
    (to.exact != 0 ? exact_[to.exact - 1] : exact_of(to)).add({value, value, value, 1});
  }

  /// Call it after adding to `recent`, at least every 30,000 values.
  void spill_if_full(slot& each) {
    if (each.recent >= slot::full) {
      spill(each);
    }
  }

  /// Adds in a table with the same hash function. Large ones are merged in parallel.
  void absorb(station_table&& other, const options& opts);

  [[nodiscard]] slot_span slots() const { return slots_.span(); }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// The spelling in a slot that is not vacant. It points into the table, or into `buffer`.
  [[nodiscard]] static std::string_view spelling_of(const slot& in,
                                                    std::array<char, short_size>& buffer);
  [[nodiscard]] totals totals_of(const slot& in) const;

  /// The table as bytes, for a process of the same build to `unpack`.
  [[nodiscard]] std::string pack() const;
  void unpack(std::string_view bytes);

private:
  [[nodiscard]] slot key_of(std::string_view spelling) const;
  [[nodiscard]] slot& place_of(const slot& key) const;
  slot& insert(const slot& key);
  totals& exact_of(slot& in);
  void add(slot& to, const slot& from, const totals* exact);
  void spill(slot& full);

  hash_function hash_;
  slot_array slots_;
  std::size_t size_ = 0;
  std::vector<totals> exact_;
  std::vector<std::unique_ptr<char[]>> long_spellings_;
};

} // namespace troupe::app::brc
