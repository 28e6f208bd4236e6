#include "brc/rows/number.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace troupe::app::brc {

namespace {

using namespace std::string_view_literals;
using fault = parsed_number::fault;

constexpr int most_digits = most_whole_digits + most_decimals;

constexpr auto powers_of_ten = [] {
  std::array<nanos, most_digits + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) {
    powers[i] = powers[i - 1] * 10;
  }
  return powers;
}();

bool take(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  text.remove_prefix(found ? prefix.size() : 0);
  return found;
}

std::string_view take_digits(std::string_view& text) {
  std::size_t size = 0;
  while (size < text.size() && text[size] >= '0' && text[size] <= '9') {
    ++size;
  }
  const auto digits = text.substr(0, size);
  text.remove_prefix(size);
  return digits;
}

/// Removes a sign, and says whether it is a minus.
bool take_sign(std::string_view& text) {
  return !take(text, "+") && (take(text, "-") || take(text, "\u2212"));
}

/// Removes the groups of three digits that follow a number's first. Returns how many there are.
int take_groups(std::string_view& text, char mark) {
  for (const auto gap :
       {mark == '.' ? ","sv : "."sv, " "sv, "'"sv, "\u2019"sv, "\u00A0"sv, "\u202F"sv}) {
    int groups = 0;
    for (auto rest = text; take(rest, gap) && take_digits(rest).size() == 3; text = rest) {
      ++groups;
    }
    if (groups > 0) {
      return groups;
    }
  }
  return 0;
}

/// The value of the digits in `text`, of which `whole` stand before the point.
parsed_number evaluate(std::string_view text, std::int64_t whole, bool negative) {
  nanos value = 0;
  auto wanted = whole + most_decimals;
  for (const char c : text) {
    if (c < '0' || c > '9') {
      continue;
    }
    if (wanted <= 0) {
      value += wanted == 0 && c >= '5' ? 1 : 0;
      break;
    }
    if (wanted-- > most_digits && c != '0') {
      return {.problem = fault::too_large};
    }
    value = value * 10 + (c - '0');
  }
  if (wanted > 0 && value != 0) {
    value *= powers_of_ten[static_cast<std::size_t>(wanted)];
  }
  return {.value = negative ? -value : value};
}

} // namespace

parsed_number parse_number(std::string_view text, number_style style) {
  const bool negative = take_sign(text);
  auto digits = text;
  auto whole = std::ssize(take_digits(text));
  bool may_be_fraction = false;
  if (!text.empty() && text.front() != style.mark && whole >= 1 && whole <= 3 &&
      digits.front() != '0') {
    const bool by_other_mark = text.front() == '.' || text.front() == ',';
    const std::int64_t groups = take_groups(text, style.mark);
    whole += 3 * groups;
    may_be_fraction = by_other_mark && groups == 1 && !style.certain;
  }
  const bool marked = take(text, {&style.mark, 1});
  const auto decimals = marked ? take_digits(text).size() : 0;
  if (whole == 0 && decimals == 0) {
    return {.problem = fault::malformed};
  }
  digits.remove_suffix(text.size());

  if (take(text, "e") || take(text, "E")) {
    const bool downward = take_sign(text);
    const auto written = take_digits(text);
    if (written.empty()) {
      return {.problem = fault::malformed};
    }
    std::int64_t exponent = 0;
    for (const char c : written) {
      exponent = std::min<std::int64_t>(exponent * 10 + (c - '0'), 1'000'000'000);
    }
    whole += downward ? -exponent : exponent;
  }
  if (!text.empty()) {
    return {.problem = fault::malformed};
  }
  return may_be_fraction && !marked ? parsed_number{.problem = fault::ambiguous}
                                    : evaluate(digits, whole, negative);
}

void append_quotient(std::string& to, nanos sum, std::int64_t count, int decimals) {
  const nanos unit = powers_of_ten[static_cast<std::size_t>(most_decimals - decimals)] * count;
  const nanos raised = sum + unit / 2;
  const nanos rounded = raised >= 0 ? raised / unit : -((unit - 1 - raised) / unit);
  to.append(rounded < 0 ? 1 : 0, '-');
  const nanos size = rounded < 0 ? -rounded : rounded;
  const nanos one = powers_of_ten[static_cast<std::size_t>(decimals)];
  const fmt::format_int whole{static_cast<std::int64_t>(size / one)};
  to.append(whole.data(), whole.size());
  if (decimals > 0) {
    const fmt::format_int fraction{static_cast<std::int64_t>(size % one + one)};
    to.append(1, '.').append(fraction.data() + 1, fraction.size() - 1);
  }
}

} // namespace troupe::app::brc
