// Names as vectors: loaded, hashed and compared whole. Included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace troupe::app::brc::HWY_NAMESPACE {

/// Half a key is one block for AES, which does the hashing.
constexpr hn::Full128<std::uint8_t> half;

/// `short_size` bytes, in one vector or two.
struct key {
  static constexpr hn::CappedTag<std::uint8_t, short_size> tag{};
  static constexpr std::size_t lanes = hn::MaxLanes(tag);

  hn::Vec<decltype(tag)> parts[short_size / lanes];

  /// The key whose part at each offset is `make(offset)`.
  template <class Make>
  static HWY_INLINE key of(Make make) {
    if constexpr (lanes == short_size) {
      return {{make(0)}};
    } else {
      return {{make(0), make(lanes)}};
    }
  }

  static HWY_INLINE key load(const std::uint8_t* bytes) {
    return of([bytes](std::size_t at) HWY_ATTR { return hn::LoadU(tag, bytes + at); });
  }

  /// A bit for each byte that `test` marks.
  template <class Test>
  HWY_INLINE std::uint32_t bits_where(Test test) const {
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < std::size(parts); ++i) {
      bits |= bits_of(tag, test(parts[i])) << i * lanes;
    }
    return static_cast<std::uint32_t>(bits);
  }

  HWY_INLINE bool equals(const std::uint8_t* bytes) const {
    auto same = hn::Eq(parts[0], hn::LoadU(tag, bytes));
    for (std::size_t i = 1; i < std::size(parts); ++i) {
      same = hn::And(same, hn::Eq(parts[i], hn::LoadU(tag, bytes + i * lanes)));
    }
    return hn::AllTrue(tag, same);
  }
};

/// Two more rounds let every byte of `state` reach every other.
template <class Blocks>
HWY_INLINE Blocks diffuse(Blocks state) {
  const auto zero = hn::Zero(hn::DFromV<Blocks>{});
  return hn::AESRound(hn::AESRound(state, zero), zero);
}

HWY_INLINE std::uint32_t finish_hash(hn::Vec<decltype(half)> state) {
  return hn::GetLane(hn::BitCast(hn::Full128<std::uint32_t>{}, diffuse(state)));
}

/// The key of a name of up to `short_size` bytes, as a slot has it. It reads that many.
HWY_INLINE key short_key(const std::uint8_t* name, std::size_t size) {
  alignas(64) static constexpr auto masks = [] {
    std::array<std::array<std::uint8_t, short_size>, short_size + 1> made{};
    for (std::size_t ones = 0; ones < made.size(); ++ones) {
      std::fill_n(made[ones].begin(), ones, 0xFF);
    }
    return made;
  }();
  return key::of([=](std::size_t at) HWY_ATTR {
    return hn::And(hn::Xor(hn::LoadU(key::tag, name + at), hn::Set(key::tag, key_veil)),
                   hn::Load(key::tag, masks[size].data() + at));
  });
}

HWY_INLINE std::uint32_t short_hash(const key& whole) {
  const auto* const name = reinterpret_cast<const std::uint8_t*>(&whole);
  return finish_hash(hn::AESRound(hn::LoadU(half, name), hn::LoadU(half, name + short_size / 2)));
}

HWY_INLINE void load_keys(const row_list& rows, const std::uint8_t* text, key* keys) {
  const std::size_t count = rows.count;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) {
    keys[i] = short_key(text + rows.start[i], rows.size[i]);
  }
  std::fill_n(keys + count, 3, key{});
}

/// Hashes `count` keys, and up to three more.
HWY_INLINE void hash_keys(const key* keys, std::size_t count, std::uint32_t* hashes) {
#if HWY_TARGET == HWY_AVX3_DL
  const auto firsts =
      hn::IndicesFromVec(d32, hn::And(hn::ShiftLeft<2>(lane_numbers(d32)), hn::Set(d32, 15)));
#pragma GCC unroll 2
  for (std::size_t i = 0; i < count; i += 4) { // The same as below, four at a time.
    const auto first = _mm512_loadu_si512(keys + i);
    const auto second = _mm512_loadu_si512(keys + i + 2);
    const hn::Vec512<std::uint8_t> lows{_mm512_maskz_shuffle_i64x2(0xFF, first, second, 0x88)};
    const hn::Vec512<std::uint8_t> highs{_mm512_maskz_shuffle_i64x2(0xFF, first, second, 0xDD)};
    const auto all =
        hn::TableLookupLanes(hn::BitCast(d32, diffuse(hn::AESRound(lows, highs))), firsts);
    hn::StoreU(hn::LowerHalf(hn::LowerHalf(all)), hn::Full128<std::uint32_t>{}, hashes + i);
  }
#else
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) {
    hashes[i] = short_hash(keys[i]);
  }
#endif
}

/// Calls `visit` with the offset of each key-sized piece of a long name. Pieces overlap, so that
/// names of all usual sizes have as many and take no branch.
template <class Visit>
HWY_INLINE void visit_pieces(std::size_t size, Visit visit) {
  const std::size_t last = size - short_size;
  visit(0);
  visit(std::min(short_size, last));
  visit(std::min(2 * short_size, last));
  for (std::size_t at = 3 * short_size; HWY_UNLIKELY(at < last); at += short_size) {
    visit(at);
  }
  visit(last);
}

HWY_INLINE std::uint32_t long_hash(const std::uint8_t* name, std::size_t size) {
  auto low = hn::Set(half, static_cast<std::uint8_t>(size));
  auto high = hn::Zero(half);
  visit_pieces(size, [&](std::size_t at) HWY_ATTR {
    low = hn::AESRound(low, hn::LoadU(half, name + at));
    high = hn::AESRound(high, hn::LoadU(half, name + at + short_size / 2));
  });
  return finish_hash(hn::AESRound(diffuse(low), high));
}

HWY_INLINE bool holds_long(const slot& in, const std::uint8_t* name, std::size_t size) {
  const auto spelling = in.long_spelling();
  if (spelling.size() != size) {
    return false;
  }
  const auto* const known = reinterpret_cast<const std::uint8_t*>(spelling.data());
  bool same = true;
  visit_pieces(size,
               [&](std::size_t at) HWY_ATTR { same &= key::load(name + at).equals(known + at); });
  return same;
}

HWY_INLINE bool holds(const slot& in, const std::uint8_t* name, std::size_t size) {
  return size > short_size ? holds_long(in, name, size)
                           : short_key(name, size).equals(in.key.data());
}

HWY_INLINE std::uint32_t any_hash(const std::uint8_t* name, std::size_t size) {
  return size > short_size ? long_hash(name, size) : short_hash(short_key(name, size));
}

/// The hash of a name with nothing readable after it.
inline std::uint32_t hash(std::string_view name) {
  std::array<std::uint8_t, short_size> padded{};
  std::ranges::copy(name.substr(0, short_size), padded.begin());
  return any_hash(name.size() > short_size ? reinterpret_cast<const std::uint8_t*>(name.data())
                                           : padded.data(),
                  name.size());
}

} // namespace troupe::app::brc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
