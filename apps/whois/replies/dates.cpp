#include "whois/replies/dates.hpp"

#include "common/text.hpp"

#include <re2/re2.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>

namespace troupe::app::whois {

namespace {

/// From a month's number, or the first three letters of its name. 0 if it is neither.
unsigned month_number(const std::string& month) {
  const auto at = std::string_view{"jan feb mar apr may jun jul aug sep oct nov dec"}.find(month);
  return at != std::string_view::npos ? static_cast<unsigned>(at / 4 + 1)
                                      : static_cast<unsigned>(std::atoi(month.c_str()));
}

} // namespace

std::string iso_date(std::string_view text) {
  static const RE2 year_first{R"(\b(\d{4})[-./ ]+(\d\d?|[a-z]{3})[-./ ]+(\d\d?)(?:\D|$))"};
  static const RE2 packed{R"(^(\d{4})(\d\d)(\d\d)(?:\d{6})?\b)"};
  static const RE2 day_first{
      R"(\b(\d\d?)(?:st|nd|rd|th)?[-./ ]+(\d\d?|[a-z]{3})[a-z]*[-./, ]+(\d{4})\b)"};
  static const RE2 month_first{R"(\b([a-z]{3})[a-z]* +(\d\d?),? (?:[\d:]{8} (?:\w+ )?)?(\d{4})\b)"};
  const auto lower = ascii_lower(text);
  int year = 0;
  std::string month;
  unsigned day = 0;
  if (!RE2::PartialMatch(lower, year_first, &year, &month, &day) &&
      !RE2::PartialMatch(lower, packed, &year, &month, &day) &&
      !RE2::PartialMatch(lower, month_first, &month, &day, &year) &&
      !RE2::PartialMatch(lower, day_first, &day, &month, &year)) {
    return {};
  }
  const auto number = month_number(month);
  if (year < 1985 ||
      !(std::chrono::year{year} / std::chrono::month{number} / std::chrono::day{day}).ok()) {
    return {};
  }
  std::array<char, 40> iso{};
  std::snprintf(iso.data(), iso.size(), "%04d-%02u-%02u", year, number, day);
  return iso.data();
}

} // namespace troupe::app::whois
