// The stage for plain numbers that a tail cannot hold, such as 52.520008 or "-12.3" in quotes.
// Included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace troupe::app::brc::HWY_NAMESPACE {

/// A mask of the first `count` of eight bytes, for a count from -9 to 31.
HWY_INLINE std::uint64_t first_bytes(int count) {
  static constexpr auto masks = [] {
    std::array<std::uint64_t, 41> made{};
    for (std::size_t i = 10; i < made.size(); ++i) {
      made[i] = made[i - 1] << 8 | 0xFF;
    }
    return made;
  }();
  return masks[count + 9];
}

/// What is known of the values of `block::wide`. Each step over them is a short loop of its own,
/// since a long chain of steps for one row would keep the processor from starting on the next.
struct wide_values {
  /// Where each one's digits start, and their size with the mark. That is 0 if it is no number.
  std::uint32_t start[row_list::room];
  std::int32_t size[row_list::room];
  bool negative[row_list::room];
  /// Digits before the mark.
  std::int32_t whole[row_list::room];
  /// Four for each: twice eight digits before the mark, eight after it, and the two after those.
  alignas(64) std::uint64_t digits[4 * row_list::room];
};

/// Finds where each value starts. In `pairs`, that is where its name ends.
HWY_INLINE void locate_values(row_list& rows, const std::uint8_t* text, char delimiter, bool pairs,
                              wide_values& values) {
  for (std::size_t i = 0, count = rows.count; i < count; ++i) {
    std::uint32_t end = rows.value_end[i];
    end -= text[end - 1] == '\r' ? 1 : 0;
    const auto edges = key::load(text + end - short_size).bits_where([&](auto bytes) HWY_ATTR {
      return hn::Or(hn::Eq(bytes, hn::Set(key::tag, static_cast<std::uint8_t>(delimiter))),
                    hn::Eq(bytes, hn::Set(key::tag, '\n')));
    });
    values.size[i] = edges != 0 ? std::countl_zero(edges) : 0;
    values.start[i] = end - values.size[i];
    rows.size[i] = pairs ? values.start[i] - 1 - rows.start[i] : rows.size[i];
  }
  for (std::size_t i = 0, count = rows.count; i < count; ++i) {
    const std::uint8_t* const value = text + values.start[i];
    const int size = values.size[i];
    const int quoted = value[0] == '"' && value[size - 1] == '"' ? 1 : 0;
    const int lead = quoted != 0 || value[0] == ' ' ? 1 : 0;
    const bool negative = value[lead] == '-';
    const int skipped = lead + static_cast<int>(negative);
    values.negative[i] = negative;
    values.start[i] += std::min(skipped, size);
    values.size[i] = std::max(0, size - skipped - quoted);
  }
}

/// Turns the values that are digits with at most one mark into numbers.
HWY_INLINE void read_values(std::size_t count, const std::uint8_t* text, char mark,
                            wide_values& values) {
  for (std::size_t i = 0; i < count; ++i) {
    const auto value = key::load(text + values.start[i]);
    const std::uint32_t past = ~0U << values.size[i];
    const auto digits = value.bits_where([](auto bytes) HWY_ATTR {
      return hn::Lt(hn::Sub(bytes, hn::Set(key::tag, '0')), hn::Set(key::tag, 10));
    });
    const auto marks = value.bits_where([mark](auto bytes) HWY_ATTR {
      return hn::Eq(bytes, hn::Set(key::tag, static_cast<std::uint8_t>(mark)));
    });
    const int whole = std::countr_zero(marks | past);
    const bool plain =
        (digits | past | 1U << whole) == ~0U && whole > 0 && whole <= most_whole_digits;
    values.whole[i] = plain ? whole : 0;
    values.size[i] = plain ? values.size[i] : 0;
  }
  for (std::size_t i = 0; i < count; ++i) {
    const int whole = values.whole[i];
    const int decimals = values.size[i] - whole - 1;
    const auto digits_at = [at_mark = text + values.start[i] + whole](int offset,
                                                                      std::uint64_t mask) HWY_ATTR {
      std::uint64_t bytes = 0;
      std::memcpy(&bytes, at_mark + offset, 8);
      return bytes & mask;
    };
    values.digits[4 * i] = digits_at(-16, ~first_bytes(16 - whole));
    values.digits[4 * i + 1] = digits_at(-8, ~first_bytes(8 - whole));
    values.digits[4 * i + 2] = digits_at(1, first_bytes(decimals));
    values.digits[4 * i + 3] = digits_at(9, first_bytes(decimals - 8)) << 48;
  }
  std::fill_n(values.digits + 4 * count, 4, 0);
  for (std::size_t i = 0; i < 4 * count; i += hn::Lanes(d64)) {
    const auto digits = hn::And(hn::Load(d64, values.digits + i), hn::Set(d64, 0x0F0F0F0F0F0F0F0F));
    hn::Store(join_digits(digits), d64, values.digits + i);
  }
}

HWY_INLINE nanos value_of(const wide_values& values, std::size_t row) {
  const std::uint64_t* const parts = values.digits + 4 * row;
  const std::int64_t sign = 1 - 2 * static_cast<std::int64_t>(values.negative[row]);
  const auto whole = sign * static_cast<std::int64_t>(parts[0] * 100'000'000 + parts[1]);
  const auto billionths = sign * static_cast<std::int64_t>(parts[2] * 10 + (parts[3] + 5) / 10);
  return nanos{whole} * 1'000'000'000 + billionths;
}

/// Adds the rows of `in.wide`, or leaves them as odd.
HWY_NOINLINE inline void add_wide_rows(block& in, const std::uint8_t* text, const layout& format,
                                       bool pairs, station_table& table) {
  row_list& rows = in.wide;
  const std::size_t count = rows.count;
  const slot_span slots = table.slots();
  wide_values values;
  locate_values(rows, text, format.delimiter, pairs, values);
  read_values(count, text, format.numbers.mark, values);
  for (std::size_t i = 0; i < count; ++i) {
    const bool usable = values.size[i] > 0 && static_cast<std::int32_t>(rows.size[i]) > 0;
    rows.size[i] = usable ? rows.size[i] : 0;
    in.hash[i] = any_hash(text + rows.start[i], rows.size[i]);
    __builtin_prefetch(text + rows.start[i] + text_ahead);
  }
  for (std::size_t i = 0; i < count; ++i) {
    __builtin_prefetch(&slots.at(in.hash[i + 16]));
    auto place = in.hash[i];
    while (!holds(slots.at(place), text + rows.start[i], rows.size[i]) &&
           !slots.at(place).is_vacant()) {
      ++place;
    }
    if (slots.at(place).is_vacant()) { // As it is for the empty name of a row that is not usable.
      in.odd[in.odd_count++] = rows.start[i];
    } else {
      table.add_exact(slots.at(place), value_of(values, i));
    }
  }
}

} // namespace troupe::app::brc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
