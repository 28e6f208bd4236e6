// Names as vectors: loaded, hashed and compared whole. Included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace troupe::app::brc::HWY_NAMESPACE {

using half_key = hn::Vec128<std::uint8_t>;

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

  HWY_INLINE bool equals(const std::uint8_t* bytes) const {
    auto same = hn::Eq(parts[0], hn::LoadU(tag, bytes));
    for (std::size_t i = 1; i < std::size(parts); ++i) {
      same = hn::And(same, hn::Eq(parts[i], hn::LoadU(tag, bytes + i * lanes)));
    }
    return hn::AllTrue(tag, same);
  }

  /// Mixes the key into a hash, with one round of AES for each half.
  [[nodiscard]] HWY_INLINE half_key mixed_into(half_key state) const {
    return hn::AESRound(hn::AESRound(state, low()), high());
  }

#if HWY_MAX_BYTES >= 32
  [[nodiscard]] HWY_INLINE half_key low() const { return hn::LowerHalf(parts[0]); }
  [[nodiscard]] HWY_INLINE half_key high() const {
    return hn::UpperHalf(hn::Full128<std::uint8_t>{}, parts[0]);
  }
#else
  [[nodiscard]] HWY_INLINE half_key low() const { return parts[0]; }
  [[nodiscard]] HWY_INLINE half_key high() const { return parts[1]; }
#endif
};

/// Two more rounds let every byte of `state` reach every bit of the hash.
HWY_INLINE std::uint32_t finish_hash(half_key state) {
  const auto zero = hn::Zero(hn::Full128<std::uint8_t>{});
  state = hn::AESRound(hn::AESRound(state, zero), zero);
  return hn::GetLane(hn::BitCast(hn::Full128<std::uint32_t>{}, state));
}

/// The key of a name of up to `short_size` bytes, as a slot has it. It reads that many.
HWY_INLINE key short_key(const std::uint8_t* name, std::size_t size) {
  alignas(64) static constexpr auto window = [] {
    std::array<std::uint8_t, 2 * short_size> bytes{};
    std::fill_n(bytes.begin(), short_size, 0xFF);
    return bytes;
  }();
  return key::of([=](std::size_t at) HWY_ATTR {
    return hn::And(hn::Xor(hn::LoadU(key::tag, name + at), hn::Set(key::tag, key_veil)),
                   hn::LoadU(key::tag, window.data() + short_size - size + at));
  });
}

HWY_INLINE std::uint32_t short_hash(const key& name) {
  return finish_hash(hn::AESRound(name.low(), name.high()));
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
  auto state = hn::Set(hn::Full128<std::uint8_t>{}, static_cast<std::uint8_t>(size));
  visit_pieces(size,
               [&](std::size_t at) HWY_ATTR { state = key::load(name + at).mixed_into(state); });
  return finish_hash(state);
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

/// The hash of a name with nothing readable after it.
inline std::uint32_t hash(std::string_view name) {
  if (name.size() > short_size) {
    return long_hash(reinterpret_cast<const std::uint8_t*>(name.data()), name.size());
  }
  std::array<std::uint8_t, short_size> padded{};
  std::ranges::copy(name, padded.begin());
  return short_hash(short_key(padded.data(), name.size()));
}

} // namespace troupe::app::brc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
