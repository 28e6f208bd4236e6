// A table as it travels between nodes. Hashes stay behind: they depend on the processor.

#include "brc/table/station_table.hpp"

namespace troupe::app::brc {

namespace {

template <class... Values>
void put(std::string& bytes, const Values&... values) {
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

/// Throws if there are too few.
std::string_view take_bytes(std::string_view& bytes, std::size_t size) {
  return std::exchange(bytes, bytes.substr(size)).substr(0, size);
}

template <class... Values>
void get(std::string_view& bytes, Values&... values) {
  (std::memcpy(&values, take_bytes(bytes, sizeof values).data(), sizeof values), ...);
}

} // namespace

std::string station_table::pack() const {
  std::string bytes;
  put(bytes, size_);
  std::array<char, short_size> buffer{};
  for (const slot& each : slots()) {
    if (each.is_vacant()) {
      continue;
    }
    const auto spelling = spelling_of(each, buffer);
    put(bytes, static_cast<std::uint32_t>(spelling.size()), each.recent, each.min, each.inverse_max,
        each.exact);
    bytes += spelling;
    if (each.exact != 0) {
      const totals& exact = exact_[each.exact - 1];
      put(bytes, exact.sum, exact.min, exact.max, exact.count);
    }
  }
  return bytes;
}

void station_table::unpack(std::string_view bytes) {
  std::size_t size = 0;
  get(bytes, size);
  reserve(size_ + size);
  while (!bytes.empty()) {
    std::uint32_t spelling_size = 0;
    slot from{};
    totals exact;
    get(bytes, spelling_size, from.recent, from.min, from.inverse_max, from.exact);
    slot& to = insert(take_bytes(bytes, spelling_size));
    if (from.exact != 0) {
      get(bytes, exact.sum, exact.min, exact.max, exact.count);
    }
    add(to, from, from.exact != 0 ? &exact : nullptr);
  }
}

} // namespace troupe::app::brc
