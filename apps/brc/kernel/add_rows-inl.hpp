// The last stages: rows find their slots. Included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace troupe::app::brc::HWY_NAMESPACE {

/// Leaves the rows with a number and a short name, and moves the others to `rest`.
HWY_NOINLINE inline void sort_out(block& in) {
  const std::size_t count = in.rows.count;
  std::size_t kept = 0;
  std::size_t moved = 0;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d32)) {
    const auto start = hn::Load(d32, in.rows.start + i);
    const auto size = hn::Load(d32, in.rows.size + i);
    const auto value = hn::Load(di32, in.rows.value + i);
    const auto append = [&](auto wanted, row_list& to, std::size_t& at) HWY_ATTR {
      hn::StoreU(compress(d32, start, wanted), d32, to.start + at);
      hn::StoreU(compress(d32, size, wanted), d32, to.size + at);
      hn::StoreU(hn::BitCast(di32, compress(d32, hn::BitCast(d32, value), wanted)), di32,
                 to.value + at);
      at += hn::CountTrue(d32, wanted);
    };
    const auto present =
        hn::Lt(lane_numbers(d32), hn::Set(d32, static_cast<std::uint32_t>(count - i)));
    const auto is_short = hn::Lt(hn::Sub(size, hn::Set(d32, 1)), hn::Set(d32, short_size));
    const auto usual =
        hn::AndNot(hn::RebindMask(d32, hn::Eq(value, hn::Set(di32, unread))), is_short);
    if (moved == 0 && hn::AllFalse(d32, hn::AndNot(usual, present))) {
      kept += hn::CountTrue(d32, present);
      continue;
    }
    append(hn::And(usual, present), in.rows, kept);
    hn::StoreU(compress(d32, hn::Load(d32, in.rows.value_end + i), hn::AndNot(usual, present)), d32,
               in.rest.value_end + moved);
    append(hn::AndNot(usual, present), in.rest, moved);
  }
  in.rows.count = kept;
  in.rest.count = moved;
}

/// Updates a slot's count, sum and bounds at once, and returns them.
HWY_INLINE auto add_value(slot& to, std::int32_t units) {
  constexpr hn::Full128<std::int32_t> bounds;
  constexpr hn::Full128<std::uint64_t> sums;
  // The two halves of `slot::step(units)`, then what `min` and `inverse_max` are compared with.
  alignas(16) static constexpr std::int32_t keep[] = {-1, 0, -1, -1};
  alignas(16) static constexpr std::int32_t flip[] = {std::numeric_limits<std::int32_t>::min(),
                                                      1 << 16, 0, -1};
  const auto change =
      hn::Xor(hn::And(hn::Set(bounds, units), hn::Load(bounds, keep)), hn::Load(bounds, flip));
  auto* const bytes = reinterpret_cast<std::uint8_t*>(&to) + offsetof(slot, recent);
  const auto before = hn::Load(half, bytes);
  const auto after =
      hn::ConcatUpperLower(sums, hn::BitCast(sums, hn::Min(hn::BitCast(bounds, before), change)),
                           hn::Add(hn::BitCast(sums, before), hn::BitCast(sums, change)));
  hn::Store(hn::BitCast(half, after), half, bytes);
  return after;
}

/// Adds each row's value to the slot that `matches(slot, row)`, or leaves the row as odd.
/// Meanwhile it fetches the text and the slots that come next.
template <class Matches>
HWY_INLINE void add_rows(block& in, const row_list& rows, const std::uint8_t* text,
                         station_table& table, Matches matches) {
  constexpr std::size_t slots_ahead = 24;
  constexpr std::size_t cached_slots = 512;
  const slot_span slots = table.slots();
  const bool uncached = table.size() > cached_slots;
  const std::size_t count = rows.count;
  const auto fetch_slots = [&](std::size_t first, std::size_t size) HWY_ATTR {
    for (std::size_t i = first; uncached && i < first + size; ++i) {
      __builtin_prefetch(&slots.at(in.hash[i]));
    }
  };
  std::uint32_t missed[row_list::room];
  std::uint32_t* missed_end = missed;
  auto all_totals = hn::Zero(hn::Full128<std::uint64_t>{});
  const auto add_at_home = [&](std::size_t i) HWY_ATTR {
    slot& home = slots.at(in.hash[i]);
    if (HWY_LIKELY(matches(home, i))) {
      all_totals = hn::Or(all_totals, add_value(home, rows.value[i]));
    } else {
      __builtin_prefetch(&slots.at(in.hash[i] + 1));
      *missed_end++ = static_cast<std::uint32_t>(i);
    }
  };

  fetch_slots(0, std::min(count, slots_ahead));
  std::size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    fetch_slots(i + slots_ahead, 4);
    __builtin_prefetch(text + rows.start[i] + text_ahead);
    __builtin_prefetch(text + rows.start[i] + text_ahead + 64);
    add_at_home(i);
    add_at_home(i + 1);
    add_at_home(i + 2);
    add_at_home(i + 3);
  }
  for (; i < count; ++i) {
    add_at_home(i);
  }
  if (hn::GetLane(all_totals) >= slot::full) {
    for (const auto hash : std::span{in.hash, count}) {
      table.spill_if_full(slots.at(hash));
    }
  }
  // The others probe in rounds, so that they wait for memory together.
  while (missed_end != missed) {
    for (const auto row : std::span{+missed, std::exchange(missed_end, +missed)}) {
      slot& each = slots.at(++in.hash[row]);
      if (matches(each, row)) {
        add_value(each, rows.value[row]);
        table.spill_if_full(each);
      } else if (each.is_vacant()) {
        in.odd[in.odd_count++] = rows.start[row];
      } else {
        __builtin_prefetch(&slots.at(in.hash[row] + 1));
        *missed_end++ = row;
      }
    }
  }
}

HWY_NOINLINE inline void add_short_rows(block& in, const std::uint8_t* text, station_table& table) {
  alignas(64) key keys[row_list::room];
  load_keys(in.rows, text, keys);
  hash_keys(keys, in.rows.count, in.hash);
  add_rows(in, in.rows, text, table, [&](const slot& each, std::size_t i) HWY_ATTR {
    return keys[i].equals(each.key.data());
  });
}

HWY_NOINLINE inline void add_long_rows(block& in, const std::uint8_t* text, station_table& table) {
  row_list& rows = in.rest;
  const std::size_t count = rows.count;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto start = rows.start[i];
    const auto size = rows.size[i];
    if (rows.value[i] == unread || static_cast<std::int32_t>(size) <= 0) {
      in.wide.start[in.wide.count] = start;
      in.wide.size[in.wide.count] = size;
      in.wide.value_end[in.wide.count++] = rows.value_end[i];
      continue;
    }
    rows.start[kept] = start;
    rows.size[kept] = size;
    rows.value[kept] = rows.value[i];
    in.hash[kept++] = long_hash(text + start, size);
  }
  rows.count = kept;
  add_rows(in, rows, text, table, [&](const slot& each, std::size_t i) HWY_ATTR {
    return holds_long(each, text + rows.start[i], rows.size[i]);
  });
}

} // namespace troupe::app::brc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
