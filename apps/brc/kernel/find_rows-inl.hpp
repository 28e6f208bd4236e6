// The first stage: where rows, names and values lie. Included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace troupe::app::brc::HWY_NAMESPACE {

/// A bit for each of the `stride` bytes at `text` that is one of `wanted`.
template <class... Bytes>
HWY_INLINE std::uint64_t find_bytes(const std::uint8_t* text, Bytes... wanted) {
  std::uint64_t found = 0;
  for (std::size_t at = 0; at < stride; at += hn::Lanes(d8)) {
    const auto bytes = hn::LoadU(d8, text + at);
    found |= (bits_of(d8, hn::Eq(bytes, hn::Set(d8, static_cast<std::uint8_t>(wanted)))) | ...)
             << at;
  }
  return found;
}

HWY_INLINE std::uint32_t lowest_bit(std::uint64_t bits) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3_DL
  return static_cast<std::uint32_t>(_tzcnt_u64(bits)); // With no test for zero.
#else
  return static_cast<std::uint32_t>(std::countr_zero(bits));
#endif
}

/// Writes `base` plus the place of each set bit, and returns how many there are. It writes several
/// whatever their number, which saves a branch.
HWY_INLINE std::size_t write_places(std::uint64_t bits, std::uint32_t base, std::uint32_t* to) {
  const auto count = hwy::PopCount(bits);
#if HWY_TARGET == HWY_AVX3_DL
  constexpr std::size_t at_once = 8;
  // The form that zeroes the other lanes waits for its own last result on AMD processors.
  const auto places = _mm512_mask_compress_epi8(lane_numbers(d8).raw, bits, lane_numbers(d8).raw);
  const hn::Vec128<std::uint8_t, at_once> first{_mm512_castsi512_si128(places)};
  const hn::FixedTag<std::uint32_t, at_once> wide;
  hn::StoreU(hn::Add(hn::PromoteTo(wide, first), hn::Set(wide, base)), wide, to);
  if (HWY_LIKELY(count <= at_once)) {
    return count;
  }
#else
  constexpr std::size_t at_once = 6;
#endif
  std::size_t done = 0;
  do {
    for (std::size_t i = 0; i < at_once; ++i, bits &= bits - 1) {
      to[done++] = base + lowest_bit(bits);
    }
  } while (HWY_UNLIKELY(bits != 0));
  return count;
}

/// How far the search has come.
struct cursor {
  const std::uint8_t* text;
  /// Where the next row starts.
  std::uint32_t row;
  /// Where the search goes on, and the last place where it may.
  std::uint32_t next;
  std::uint32_t last;

  /// Writes the place after each of the `wanted` bytes, until there are `enough`.
  template <class... Bytes>
  HWY_INLINE std::size_t advance(std::uint32_t* to, std::size_t enough, Bytes... wanted) {
    const std::uint8_t* const bytes = text;
    const std::uint32_t end = last;
    std::size_t count = 0;
    std::uint32_t at = next;
    if (const auto skew =
            static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(bytes + at) % stride);
        skew != 0) {
      // From here on, each stride is one cache line.
      count = write_places(find_bytes(bytes + at, wanted...) << skew >> skew, at + 1, to);
      at += stride - skew;
    }
    for (; at <= end && count < enough; at += stride) {
      count += write_places(find_bytes(bytes + at, wanted...), at + 1, to + count);
    }
    next = at;
    return count;
  }
};

/// Finds rows of a name and a value. A name's size is known only once its number is read.
HWY_NOINLINE inline void find_pairs(cursor& at, block& into) {
  std::uint32_t* const start = into.rows.start;
  const std::uint8_t* const text = at.text;
  start[0] = at.row;
  // Blocks of one size let the processor predict where each loop ends.
  const auto count = std::min(at.advance(start + 1, row_list::full, '\n'), row_list::full);
#pragma GCC unroll 8
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(&into.tail[i], text + start[i + 1] - 9, 8);
  }
  at.row = start[count];
  at.next = count == row_list::full ? at.row : at.next;
  into.rows.count = count;
}

HWY_INLINE void measure_names(block& in) {
  for (std::size_t i = 0; i < in.rows.count; i += hn::Lanes(d32)) {
    const auto end = hn::Sub(hn::LoadU(d32, in.rows.start + i + 1), hn::Set(d32, 1));
    const auto line = hn::Sub(end, hn::Load(d32, in.rows.start + i));
    hn::Store(hn::Sub(line, hn::Load(d32, in.width + i)), d32, in.rows.size + i);
    hn::Store(end, d32, in.rows.value_end + i);
  }
}

/// Finds rows of many columns. It takes those in which every delimiter ends a field.
class column_finder {
public:
  explicit column_finder(const layout& format)
      : format_{format}, edges_(static_cast<std::size_t>(format.columns) + 2) {}

  HWY_NOINLINE void find(cursor& at, block& into) {
    const std::uint8_t* const text = at.text;
    const auto columns = static_cast<std::size_t>(format_.columns);
    const auto key = static_cast<std::size_t>(format_.key_column);
    const auto value = static_cast<std::size_t>(format_.value_column);
    std::uint32_t* const edges = edges_.data();
    auto [fields, quoted, plain] = open_row_;
    edges[0] = at.row;
    std::size_t rows = 0;
    while (at.next <= at.last && rows < row_list::full / 2) {
      std::uint32_t marks[row_list::room];
      const auto count = at.advance(marks, row_list::full / 2, format_.delimiter, '\n', '\r', '"');
      for (const auto after : std::span{marks, count}) {
        const auto mark = text[after - 1];
        if (mark == '"' || mark == '\r') {
          quoted = quoted != (mark == '"');
          plain = plain && (mark == '"' || text[after] == '\n');
          continue;
        }
        plain = plain && !quoted;
        fields = std::min(fields + 1, columns + 1);
        edges[fields] = after;
        if (mark != '\n') {
          continue;
        }
        // A comment or a byte order mark may open the row, and is not in the name to be noticed.
        plain = plain && fields == columns && text[edges[0]] != '#' && text[edges[0]] != 0xEF;
        edges[columns] -= text[after - 2] == '\r' ? 1 : 0;
        into.rows.start[rows] = plain ? edges[key] : edges[0];
        into.rows.size[rows] = plain ? edges[key + 1] - edges[key] - 1 : 0;
        into.rows.value_end[rows] = (plain ? edges[value + 1] : after) - 1;
        into.tail[rows++] = plain ? tail_of(text, edges[value], edges[value + 1] - 1) : 0;
        edges[0] = after;
        std::tie(fields, quoted, plain) = row_state{0, false, true};
      }
    }
    open_row_ = {fields, quoted, plain};
    at.row = edges[0];
    into.rows.count = rows;
  }

private:
  /// A row's fields so far, whether a quote is open, and whether all is as it should be.
  using row_state = std::tuple<std::size_t, bool, bool>;

  /// As it would be if the value ended a row of two columns. Zero is no number.
  HWY_INLINE std::uint64_t tail_of(const std::uint8_t* text, std::uint32_t start,
                                   std::uint32_t end) const {
    const std::uint32_t size = end - start;
    if (size - 1 >= 7) {
      return 0;
    }
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, text + start, 8);
    return (bytes << 8 | static_cast<std::uint8_t>(format_.delimiter)) << (56 - 8 * size);
  }

  const layout& format_;
  /// Where each field of the open row starts.
  std::vector<std::uint32_t> edges_;
  row_state open_row_{0, false, true};
};

} // namespace troupe::app::brc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
