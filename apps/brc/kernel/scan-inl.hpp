// The last stages, and the loop over all of them. Included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace troupe::app::brc::HWY_NAMESPACE {

/// Leaves the rows with a number and a short name, and moves the others to `rest`.
HWY_INLINE void sort_out(block& in) {
  const std::size_t count = in.rows.count;
  std::size_t kept = 0;
  std::size_t moved = 0;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d32)) {
    const auto start = hn::Load(d32, in.rows.start + i);
    const auto size = hn::Load(d32, in.rows.size + i);
    const auto value = hn::Load(di32, in.rows.value + i);
    const auto append = [&](auto wanted, row_list& to, std::size_t& at) HWY_ATTR {
      hn::StoreU(hn::Compress(start, wanted), d32, to.start + at);
      hn::StoreU(hn::Compress(size, wanted), d32, to.size + at);
      hn::StoreU(hn::Compress(value, hn::RebindMask(di32, wanted)), di32, to.value + at);
      at += hn::CountTrue(d32, wanted);
    };
    const auto present = hn::FirstN(d32, std::min(count - i, hn::Lanes(d32)));
    const auto is_short = hn::Lt(hn::Sub(size, hn::Set(d32, 1)), hn::Set(d32, short_size));
    const auto usual =
        hn::AndNot(hn::RebindMask(d32, hn::Eq(value, hn::Set(di32, unread))), is_short);
    if (moved == 0 && hn::AllFalse(d32, hn::AndNot(usual, present))) {
      kept += hn::CountTrue(d32, present);
      continue;
    }
    append(hn::And(usual, present), in.rows, kept);
    append(hn::AndNot(usual, present), in.rest, moved);
  }
  in.rows.count = kept;
  in.rest.count = moved;
}

/// Adds each row's value to the slot that `matches(slot, row)`, or leaves the row as odd.
template <class Matches>
HWY_INLINE void add_rows(block& in, const row_list& rows, const std::uint32_t* hashes,
                         slot_span slots, Matches matches) {
  const std::size_t count = rows.count;
  for (std::size_t i = 0; i < count; ++i) {
    for (auto place = hashes[i];; ++place) {
      slot& each = slots.at(place);
      if (HWY_LIKELY(matches(each, i))) {
        each.add(rows.value[i]);
        break;
      }
      if (each.is_vacant()) {
        in.odd[in.odd_count++] = rows.start[i];
        break;
      }
    }
  }
}

// All hashes come first, so that their slots are on the way when they are needed.

HWY_NOINLINE inline void add_short_rows(block& in, const std::uint8_t* text, slot_span slots) {
  key keys[row_list::room];
  std::uint32_t hashes[row_list::room];
  const std::size_t count = in.rows.count;
  for (std::size_t i = 0; i < count; ++i) {
    const key name = short_key(text + in.rows.start[i], in.rows.size[i]);
    keys[i] = name;
    hashes[i] = short_hash(name);
    __builtin_prefetch(&slots.at(hashes[i]));
  }
  add_rows(in, in.rows, hashes, slots, [&](const slot& each, std::size_t i) HWY_ATTR {
    return keys[i].equals(each.key.data());
  });
}

HWY_NOINLINE inline void add_long_rows(block& in, const std::uint8_t* text, slot_span slots) {
  row_list& rows = in.rest;
  std::uint32_t hashes[row_list::room];
  const std::size_t count = rows.count;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto start = rows.start[i];
    const auto size = rows.size[i];
    if (rows.value[i] == unread || static_cast<std::int32_t>(size) <= 0) {
      in.odd[in.odd_count++] = start;
      continue;
    }
    rows.start[kept] = start;
    rows.size[kept] = size;
    rows.value[kept] = rows.value[i];
    hashes[kept] = long_hash(text + start, size);
    __builtin_prefetch(&slots.at(hashes[kept++]));
  }
  rows.count = kept;
  add_rows(in, rows, hashes, slots, [&](const slot& each, std::size_t i) HWY_ATTR {
    return holds_long(each, text + rows.start[i], rows.size[i]);
  });
}

/// The line that holds the byte at `place`, which is neither the first nor the last line.
inline std::string_view line_around(std::string_view text, std::size_t place) {
  const auto start = text.rfind('\n', place - 1) + 1;
  return text.substr(start, text.find('\n', place) - start);
}

inline void scan(std::string_view text, const layout& format, station_table& table,
                 const line_handler& other) {
  // Loads reach a little before and after a row, so the first and last rows are not for vectors.
  constexpr std::size_t margin = stride + short_size;
  const auto first_end = text.find('\n', 8);
  if (first_end == std::string_view::npos || first_end + margin >= text.size()) {
    other(text);
    return;
  }
  other(text.substr(0, first_end));
  const auto first = static_cast<std::uint32_t>(first_end + 1);
  cursor at{reinterpret_cast<const std::uint8_t*>(text.data()), first, first,
            static_cast<std::uint32_t>(text.size() - margin)};

  const bool marks_differ = format.numbers.mark != format.delimiter;
  const punctuation signs{static_cast<std::uint8_t>(format.delimiter),
                          static_cast<std::uint8_t>(marks_differ ? format.numbers.mark : '\n')};
  const bool pairs = format.columns == 2 && format.key_column == 0;
  column_finder columns{format};
  block work{};
  while (at.next <= at.last) {
    if (pairs) {
      find_pairs(at, work);
    } else {
      columns.find(at, work);
    }
    read_numbers(work, signs);
    if (pairs) {
      measure_names(work);
    }
    sort_out(work);
    work.odd_count = 0;
    add_short_rows(work, at.text, table.slots());
    add_long_rows(work, at.text, table.slots());
    for (const auto place : std::span{work.odd, work.odd_count}) {
      other(line_around(text, place));
    }
  }
  other(text.substr(at.row));
}

} // namespace troupe::app::brc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
