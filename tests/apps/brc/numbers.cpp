#include "brc/rows/number.hpp"
#include "support/catch.hpp"

namespace troupe::test {
namespace {

/// The number with nine decimals, or the fault.
std::string number_read(std::string_view text, app::brc::number_style style = {}) {
  const auto number = app::brc::parse_number(text, style);
  std::string result =
      std::array{"", "malformed", "too large", "ambiguous"}[static_cast<int>(number.problem)];
  if (number) {
    app::brc::append_quotient(result, number.value, 1, 9);
  }
  return result;
}

TEST_CASE("numbers are read in every ordinary spelling, exact to nine decimals") {
  for (const auto* text :
       {"1250.5", "+1250.50", "001250.5", "1.2505e3", "12505E-1", ".12505e+4", "1,250.5", "1 250.5",
        "1'250.5", "1\u202F250.5", "1250.5000000000002", "1250.4999999999998"}) {
    CAPTURE(text);
    CHECK(number_read(text) == "1250.500000000");
  }
  CHECK(number_read("\u22123.") == "-3.000000000");
  CHECK(number_read("-0") == "0.000000000");
  CHECK(number_read("0e99999999999999999999") == "0.000000000");
  CHECK(number_read("1e-99999999999999999999") == "0.000000000");
  CHECK(number_read("6e-10") == "0.000000001");
  CHECK(number_read("-999999999999999.999999999") == "-999999999999999.999999999");
  CHECK(number_read("1.250,5", {.mark = ','}) == "1250.500000000");
  CHECK(number_read("1,250,000") == "1250000.000000000");
  CHECK(number_read("1,250", {.certain = true}) == "1250.000000000");
}

TEST_CASE("what is no number is told from what is too large or ambiguous") {
  for (const auto* text : {"", "-", ".", "e1", "1e", "1.2.3", "--1", "1-", "0x10", "nan", "inf",
                           "1,25", "0,250", "1 2", "1,250 000", "1.5C", "1234,567"}) {
    CAPTURE(text);
    CHECK(number_read(text) == "malformed");
  }
  for (const auto* text : {"1e15", "-1000000000000000", "1e400", "0.001e99999999999999999999"}) {
    CAPTURE(text);
    CHECK(number_read(text) == "too large");
  }
  CHECK(number_read("1,250") == "ambiguous");
  CHECK(number_read("-1.250", {.mark = ','}) == "ambiguous");
}

TEST_CASE("a quotient rounds to the nearest, and ties upward") {
  const auto quotient = [](std::int64_t sum, std::int64_t count, int decimals) {
    std::string text;
    app::brc::append_quotient(text, sum, count, decimals);
    return text;
  };
  CHECK(quotient(300'000'000, 2, 1) == "0.2");
  CHECK(quotient(-300'000'000, 2, 1) == "-0.1");
  CHECK(quotient(-300'000'001, 2, 1) == "-0.2");
  CHECK(quotient(-100'000'000, 2, 1) == "0.0");
  CHECK(quotient(-2'500'000'000, 1, 0) == "-2");
  CHECK(quotient(1, 3, 9) == "0.000000000");
  CHECK(quotient(2, 3, 9) == "0.000000001");
  CHECK(quotient(-2, 3, 9) == "-0.000000001");
}

} // namespace
} // namespace troupe::test
