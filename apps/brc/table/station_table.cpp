#include "brc/table/station_table.hpp"

#include <troupe/map.hpp>

#include <bit>
#include <ranges>
#include <span>

namespace troupe::app::brc {

namespace {

/// A collision costs the kernel a mispredicted branch, so tables are sparse while that is cheap.
std::size_t slots_for(std::size_t size) {
  constexpr std::size_t least = std::size_t{1} << 15;
  constexpr std::size_t most_sparse = std::size_t{1} << 17;
  return std::bit_ceil(std::max(std::clamp(size * 32, least, most_sparse), size * 2));
}

totals small_totals(const slot& in) {
  const nanos unit = nanos_per_unit;
  return in.recent != 0 ? totals{in.sum() * unit, in.min * unit, ~in.inverse_max * unit, in.count()}
                        : totals{};
}

} // namespace

slot station_table::key_of(std::string_view spelling) const {
  slot made{};
  if (spelling.size() > short_size) {
    made.key = std::bit_cast<decltype(made.key)>(
        slot::long_key{.zero = 0, .text = spelling.data(), .size = spelling.size(), .unused = 0});
  } else {
    std::ranges::transform(spelling, made.key.begin(),
                           [](char c) { return static_cast<std::uint8_t>(c ^ key_veil); });
  }
  made.hash = hash_(spelling);
  return made;
}

slot& station_table::place_of(const slot& key) const {
  const auto spelling = key.long_spelling();
  return slots().probe(key.hash, [&](const slot& each) {
    return each.hash == key.hash &&
           (spelling.empty() ? each.key == key.key : each.long_spelling() == spelling);
  });
}

slot* station_table::find(std::string_view spelling) const {
  if (size_ == 0) {
    return nullptr;
  }
  slot& found = place_of(key_of(spelling));
  return found.is_vacant() ? nullptr : &found;
}

slot& station_table::insert(std::string_view spelling) {
  return insert(key_of(spelling));
}

slot& station_table::insert(const slot& key) {
  reserve(size_ + 1);
  slot& found = place_of(key);
  if (!found.is_vacant()) {
    return found;
  }
  auto words = key.as_long();
  if (const auto spelling = key.long_spelling(); !spelling.empty()) {
    char* const kept =
        long_spellings_.emplace_back(std::make_unique_for_overwrite<char[]>(spelling.size())).get();
    std::ranges::copy(spelling, kept);
    words.text = kept;
  }
  std::memcpy(found.key.data(), &words, sizeof words);
  found.hash = key.hash;
  found.min = found.inverse_max = std::numeric_limits<std::int32_t>::max();
  ++size_;
  return found;
}

void station_table::reserve(std::size_t size) {
  if (slots_for(size) <= slots().size()) {
    return;
  }
  const auto old = std::exchange(slots_, slot_array{slots_for(size)});
  for (const slot& each : old.span()) {
    if (!each.is_vacant()) {
      slots().probe(each.hash, [](const slot&) { return false; }) = each;
    }
  }
}

totals& station_table::exact_of(slot& in) {
  if (in.exact == 0) {
    exact_.emplace_back();
    in.exact = static_cast<std::uint32_t>(exact_.size());
  }
  return exact_[in.exact - 1];
}

void station_table::spill(slot& full) {
  exact_of(full).add(small_totals(full));
  full.recent = 0; // Its bounds stay, and are true of the totals as a whole.
}

void station_table::add(slot& to, nanos value) {
  const auto units = static_cast<std::int32_t>(static_cast<std::int64_t>(value) / nanos_per_unit);
  if (nanos{units} * nanos_per_unit == value) {
    add(to,
        {.key{},
         .recent = slot::step(units),
         .min = units,
         .inverse_max = ~units,
         .hash{},
         .exact{}},
        nullptr);
  } else {
    add_exact(to, value);
  }
}

void station_table::add(slot& to, const slot& from, const totals* exact) {
  to.recent += from.recent;
  to.min = std::min(to.min, from.min);
  to.inverse_max = std::min(to.inverse_max, from.inverse_max);
  spill_if_full(to);
  if (exact != nullptr) {
    exact_of(to).add(*exact);
  }
}

void station_table::absorb(station_table&& other, const options& opts) {
  if (other.size_ > size_) {
    std::swap(*this, other);
  }
  if (other.size_ == 0) {
    return;
  }
  const auto exact_in = [&other](const slot& in) {
    return in.exact != 0 ? &other.exact_[in.exact - 1] : nullptr;
  };
  // No two slots of `other` meet in one here, so parts need no locks. What would change the
  // table's shape is left over.
  constexpr std::size_t part_size = std::size_t{1} << 17;
  const auto merge_part = [&](std::size_t part) {
    std::vector<const slot*> left;
    const auto rest = std::span<const slot>{other.slots()}.subspan(part * part_size);
    for (const slot& from : rest.first(std::min(part_size, rest.size()))) {
      if (from.is_vacant()) {
        continue;
      }
      slot& to = place_of(from);
      if (to.is_vacant() ||
          (to.exact == 0 && (from.exact != 0 || to.recent + from.recent >= slot::full))) {
        left.push_back(&from);
      } else {
        add(to, from, exact_in(from));
      }
    }
    return left;
  };
  const auto parts = other.slots().size() / part_size;
  const auto left = parts > 1
                        ? troupe::map(std::views::iota(std::size_t{0}, parts), merge_part, opts)
                        : std::vector(1, merge_part(0));
  std::size_t most = size_;
  for (const auto& part : left) {
    most += part.size();
  }
  reserve(most); // They come in the order of their hashes, and would pile up in a smaller table.
  for (const slot* from : left | std::views::join) {
    add(insert(*from), *from, exact_in(*from));
  }
}

std::string_view station_table::spelling_of(const slot& in, std::array<char, short_size>& buffer) {
  if (const auto spelling = in.long_spelling(); !spelling.empty()) {
    return spelling;
  }
  std::ranges::transform(in.key, buffer.begin(),
                         [](std::uint8_t byte) { return static_cast<char>(byte ^ key_veil); });
  const std::string_view padded{buffer.data(), buffer.size()};
  return padded.substr(0, padded.find(key_veil));
}

totals station_table::totals_of(const slot& in) const {
  auto all = small_totals(in);
  if (in.exact != 0) {
    all.add(exact_[in.exact - 1]);
  }
  return all;
}

} // namespace troupe::app::brc
