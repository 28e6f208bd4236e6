// The second stage: each row's tail becomes a value and a width. Included once for each
// instruction set. In a tail, the value's last character is the highest byte.

HWY_BEFORE_NAMESPACE();
namespace troupe::app::brc::HWY_NAMESPACE {

using words = hn::Vec<decltype(d64)>;

/// The characters that numbers are written with. The mark is never the delimiter.
struct punctuation {
  std::uint8_t delimiter;
  std::uint8_t mark;
};

/// Each lane's low or high half, for the lanes of `first` and then those of `second`.
HWY_INLINE auto low_halves(words first, words second) {
  return hn::ConcatEven(d32, hn::BitCast(d32, second), hn::BitCast(d32, first));
}

HWY_INLINE auto high_halves(words first, words second) {
  return hn::ConcatOdd(d32, hn::BitCast(d32, second), hn::BitCast(d32, first));
}

/// The number that each two digits spell.
template <class Digits>
HWY_INLINE auto join_pairs(Digits digits) {
#if HWY_TARGET == HWY_AVX3_DL
  return decltype(hn::Zero(di16)){_mm512_maddubs_epi16(digits.raw, _mm512_set1_epi16(1 << 8 | 10))};
#elif HWY_TARGET == HWY_AVX2
  return decltype(hn::Zero(di16)){_mm256_maddubs_epi16(digits.raw, _mm256_set1_epi16(1 << 8 | 10))};
#else
  return hn::BitCast(
      di16, hn::ShiftRight<8>(hn::Mul(hn::BitCast(d16, digits), hn::Set(d16, 10 << 8 | 1))));
#endif
}

/// The weighted sum of each two lanes.
HWY_INLINE auto weigh(hn::Vec<decltype(di16)> pairs, std::int32_t first, std::int32_t second) {
  auto odd = hn::Zero(di32);
  const auto even = hn::ReorderWidenMulAccumulate(
      di32, pairs, hn::BitCast(di16, hn::Set(di32, second << 16 | first)), hn::Zero(di32), odd);
  return hn::RearrangeToOddPlusEven(even, odd);
}

/// Reads the commonest form, one or two digits and one decimal, from 32-bit lanes.
/// Returns how many rows have another.
HWY_INLINE std::size_t read_tenths(block& in, punctuation signs) {
  const auto all = [](std::uint32_t value) HWY_ATTR { return hn::Set(d32, value); };
  const std::uint32_t delimiter = signs.delimiter;
  const std::size_t count = in.rows.count;
  auto read = hn::Zero(d32);
  for (std::size_t i = 0; i < count; i += hn::Lanes(d32)) {
    const auto first = hn::Load(d64, in.tail + i);
    const auto second = hn::Load(d64, in.tail + i + hn::Lanes(d64));
    auto before = low_halves(first, second);
    auto last = high_halves(first, second);
    const auto after_return = hn::Eq(hn::ShiftRight<24>(last), all('\r'));
    last = hn::IfThenElse(after_return, hn::Or(hn::ShiftLeft<8>(last), hn::ShiftRight<24>(before)),
                          last);
    before = hn::IfThenElse(after_return, hn::ShiftLeft<8>(before), before);

    // `last` is "dd.d" or "?d.d", and `lead` the two characters before the first digit.
    auto digits = hn::Xor(last, all(0x30'00'30'30U | std::uint32_t{signs.mark} << 16));
    const auto has_tens = hn::Lt(hn::BitCast(di32, hn::And(digits, all(0xFF))), hn::Set(di32, 10));
    const auto tens = hn::RebindMask(d32, has_tens);
    const auto lead = hn::ShiftRight<16>(
        hn::IfThenElse(tens, before, hn::Or(hn::ShiftLeft<24>(last), hn::ShiftRight<8>(before))));
    digits = hn::IfThenElse(tens, digits, hn::AndNot(all(0xFF), digits));
    const auto negative = hn::Eq(lead, all(std::uint32_t{'-'} << 8 | delimiter));
    const auto excess = hn::SaturatedSub(hn::BitCast(d8, digits), hn::BitCast(d8, all(0x09000909)));
    const auto valid = hn::And(hn::Eq(hn::BitCast(d32, excess), all(0)),
                               hn::Or(negative, hn::Eq(hn::ShiftRight<8>(lead), all(delimiter))));

    const auto size = weigh(join_pairs(digits), 10'000, 1000);
    const auto value = hn::IfThenElse(hn::RebindMask(di32, negative), hn::Neg(size), size);
    hn::Store(hn::IfThenElse(hn::RebindMask(di32, valid), value, hn::Set(di32, unread)), di32,
              in.rows.value + i);
    auto width = hn::IfThenElse(tens, all(5), all(4));
    width = hn::IfThenElse(negative, hn::Add(width, all(1)), width);
    hn::Store(hn::IfThenElse(after_return, hn::Add(width, all(1)), width), d32, in.width + i);
    read = hn::IfThenElse(valid, hn::Add(read, all(1)), read);
  }
  return count - hn::GetLane(hn::SumOfLanes(d32, read));
}

/// All ones in each byte of `bytes` that is `wanted`.
HWY_INLINE words where(words bytes, std::uint8_t wanted) {
  return hn::BitCast(d64, hn::VecFromMask(d8, hn::Eq(hn::BitCast(d8, bytes), hn::Set(d8, wanted))));
}

/// How many bytes of each lane are set in `marks`.
HWY_INLINE words count_bytes(words marks) {
  return hn::SumsOf8(hn::And(hn::BitCast(d8, marks), hn::Set(d8, 1)));
}

/// The number that each lane's eight digits spell.
HWY_INLINE words join_digits(words digits) {
  const auto fours = hn::BitCast(d32, weigh(join_pairs(digits), 100, 1));
  return hn::Add(hn::MulEven(fours, hn::Set(d32, 10'000)),
                 hn::ShiftRight<32>(hn::BitCast(d64, fours)));
}

/// Reads any number of up to seven characters and four decimals, after a space or none.
/// Each lane of the result has the value in its low half, and the width in its high half.
HWY_INLINE words read_decimal(words tail, punctuation signs) {
  const auto all = [](std::uint64_t value) HWY_ATTR { return hn::Set(d64, value); };
  const auto zero = hn::Zero(d64);
  const auto after_return = hn::Eq(hn::ShiftRight<56>(tail), all('\r'));
  tail = hn::IfThenElse(after_return, hn::ShiftLeft<8>(tail), tail);

  auto before = where(tail, signs.delimiter); // Up to the last delimiter.
  before = hn::Or(before, hn::ShiftRight<8>(before));
  before = hn::Or(before, hn::ShiftRight<16>(before));
  before = hn::Or(before, hn::ShiftRight<32>(before));
  const auto width = hn::Sub(hn::IfThenElse(after_return, all(10), all(9)), count_bytes(before));
  const auto spaced = hn::OrAnd(before, hn::ShiftLeft<8>(before), where(tail, ' '));
  const auto first = hn::AndNot(spaced, hn::ShiftLeft<8>(spaced));
  const auto minus = hn::And(first, where(tail, '-'));
  const auto inside = hn::Not(hn::OrAnd(hn::Or(spaced, minus), first, where(tail, '+')));
  const auto mark = hn::And(inside, where(tail, signs.mark));
  const auto at_digits = hn::AndNot(mark, inside);
  const auto digits = hn::And(at_digits, hn::Xor(tail, all(0x3030303030303030)));

  // The digits before the mark move up into its place.
  const auto mark_bit = hn::And(mark, all(0x0101010101010101));
  const auto up_to_mark = hn::Sub(mark_bit, all(1));
  const auto whole = hn::IfThenZeroElse(hn::Eq(mark, zero), hn::And(digits, up_to_mark));
  const auto joined = join_digits(hn::Or(hn::Xor(digits, whole), hn::ShiftLeft<8>(whole)));
  const auto decimals = count_bytes(hn::AndNot(up_to_mark, at_digits));
  alignas(16) static constexpr std::uint16_t scales[8] = {10'000, 1000, 100, 10, 1};
  const auto scale = hn::TableLookupBytes(
      hn::BitCast(d8, hn::LoadDup128(d16, scales)),
      hn::BitCast(d8, hn::Add(hn::MulEven(hn::BitCast(d32, decimals), hn::Set(d32, 0x0202)),
                              all(0x0F0F0F0F0F0F0100))));
  const auto size = hn::MulEven(hn::BitCast(d32, joined), hn::BitCast(d32, scale));

  const auto not_digits =
      hn::BitCast(d64, hn::SaturatedSub(hn::BitCast(d8, digits), hn::Set(d8, 9)));
  const auto faults = hn::OrAnd(hn::Or(not_digits, hn::ShiftRight<31>(size)), mark_bit, up_to_mark);
  const auto lacking = hn::Or(hn::Or(hn::Eq(before, zero), hn::Eq(at_digits, zero)),
                              hn::Eq(hn::BitCast(d64, scale), zero));
  const auto value = hn::IfThenElse(hn::Eq(minus, zero), size, hn::Sub(zero, size));
  const auto result = hn::IfThenElse(hn::AndNot(lacking, hn::Eq(faults, zero)), value,
                                     all(static_cast<std::uint32_t>(unread)));
  return hn::OrAnd(hn::ShiftLeft<32>(width), result, all(0xFFFFFFFF));
}

HWY_NOINLINE inline void read_numbers(block& in, punctuation signs) {
  const std::size_t count = in.rows.count;
  std::fill_n(in.tail + count, hn::Lanes(d32), 0);
  if (read_tenths(in, signs) <= 8) { // So few are quicker taken one at a time.
    return;
  }
  for (std::size_t i = 0; i < count; i += hn::Lanes(d32)) {
    const auto first = read_decimal(hn::Load(d64, in.tail + i), signs);
    const auto second = read_decimal(hn::Load(d64, in.tail + i + hn::Lanes(d64)), signs);
    hn::Store(hn::BitCast(di32, low_halves(first, second)), di32, in.rows.value + i);
    hn::Store(high_halves(first, second), d32, in.width + i);
  }
}

} // namespace troupe::app::brc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
