#include "reading.hpp"
#include "support/catch.hpp"

#include <fmt/format.h>

#include <map>
#include <random>

namespace troupe::test {
namespace {

using namespace app::brc;

/// Writes random rows in a random layout, and keeps their totals by plain arithmetic.
class author {
public:
  explicit author(unsigned seed) : random_{seed} {
    format.delimiter = ";,\t|"[below(4)];
    format.numbers.mark = format.delimiter != ',' && below(3) == 0 ? ',' : '.';
    if (below(3) == 0) {
      format.picked = true;
      format.columns = 2 + static_cast<int>(below(4));
      format.key_column = static_cast<int>(below(format.columns));
      format.value_column =
          (format.key_column + 1 + static_cast<int>(below(format.columns - 1))) % format.columns;
    }
    format.line_end = below(10) == 0 ? '\r' : '\n';
    const std::string prefix(below(2) * below(140), 'p');
    for (auto count = 1 + below(below(4) == 0 ? 700 : 30); count > 0; --count) {
      auto name = prefix.substr(0, below(2) * prefix.size());
      for (auto size = 1 + below(below(4) == 0 ? 40 : 6); size > 0; --size) {
        name += std::array{"a", "b", "7", ".", "-", "é"}[below(6)];
      }
      names_.push_back(name);
    }
    const auto oddity = std::array{1'000'000, 200, 3}[below(3)];
    const bool windows = below(3) == 0;
    for (auto rows = below(1500); rows > 0; --rows) {
      write_row(below(oddity) == 0);
      text += format.line_end == '\r' ? "\r" : windows != (below(oddity) == 0) ? "\r\n" : "\n";
    }
    text.resize(text.size() - std::min(text.size(), below(2)));
  }

  std::size_t below(std::size_t limit) { return random_() % limit; }

  layout format;
  std::string text;
  std::map<std::string, totals> expected;

private:
  void write_row(bool odd) {
    if (odd && below(8) == 0) {
      text += std::array{"", "  ", "# a;1.0", "## b,2.0"}[below(4)];
      return;
    }
    const auto& name = names_[below(names_.size())];
    const auto decimals = odd ? below(below(4) == 0 ? 10 : 5) : 1;
    const auto digits =
        fmt::format("{:0{}}", random_() % (odd ? 1U << below(25) : 1000), decimals + 1);
    const bool negative = below(3) == 0;
    nanos value = std::stoll(digits) * (negative ? -1 : 1);
    for (auto scale = decimals; scale < most_decimals; ++scale) {
      value *= 10;
    }
    auto& all = expected.try_emplace(name, totals{0, value, value, 0}).first->second;
    all = {all.sum + value, std::min(all.min, value), std::max(all.max, value), all.count + 1};

    auto number = (negative ? "-" : odd && below(5) == 0 ? "+" : "") + digits;
    number.insert(number.size() - decimals, decimals > 0 ? 1 : 0, format.numbers.mark);
    for (int column = 0; column < format.columns; ++column) {
      const auto field = column == format.key_column     ? name
                         : column == format.value_column ? number
                                                         : std::string(below(4), '5');
      const auto dress = odd ? below(12) : 9;
      const bool spare = column != format.key_column && column != format.value_column;
      text.append(column > 0 ? 1 : 0, format.delimiter);
      text += dress == 0            ? '"' + field + '"'
              : dress == 1          ? ' ' + field
              : dress == 2          ? field + ' '
              : dress == 3 && spare ? fmt::format("\"x{}\"\"\"", format.delimiter)
                                    : field;
    }
  }

  std::mt19937 random_;
  std::vector<std::string> names_;
};

tally tally_of(std::string_view text) {
  tally total;
  total.add(text, 0, {});
  return total;
}

tally travelled(const tally& sent, const kernel& use) {
  tally received{use};
  received.stations.unpack(sent.stations.pack());
  return received;
}

TEST_CASE("every kernel gives the totals of plain arithmetic, wherever chunks end") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    author file{seed};
    std::vector<station> expected;
    for (const auto& [name, all] : file.expected) {
      expected.push_back({name, all});
    }
    for (const auto& use : usable_kernels()) {
      CAPTURE(seed, use.name);
      std::array<tally, 2> workers{tally{use}, tally{use}};
      const std::string_view text = file.text;
      for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
        const auto size = file.below(file.below(3) == 0 ? 200 : 20'000);
        end = std::min(text.find(file.format.line_end, at + size), text.size() - 1) + 1;
        add_alone(workers[file.below(2)], text.substr(at, end - at), static_cast<std::int64_t>(at),
                  file.format);
      }
      REQUIRE(workers[0].bad.count + workers[1].bad.count == 0);
      auto total = travelled(workers[0], usable_kernels().front());
      total.absorb(travelled(workers[1], usable_kernels().front()));
      REQUIRE((sorted_stations(total.stations) == expected));
    }
  }
}

TEST_CASE("every kernel reads damaged rows as the general parser does") {
  using namespace std::string_view_literals;
  constexpr auto noise = "\n\r\t \"#;,|.-+e09/:a\0\xFF\xEF"sv;
  for (unsigned seed = 100; seed < 160; ++seed) {
    author file{seed};
    for (auto count = file.text.size() / 40; count > 0; --count) {
      file.text.replace(file.below(file.text.size()), file.below(2), file.below(2),
                        noise[file.below(noise.size())]);
    }
    CAPTURE(seed);
    REQUIRE(dissenting_kernel(file.text, file.format).empty());
  }
}

TEST_CASE("every kernel reads each short value as the general parser does") {
  constexpr std::string_view alphabet = "09.-+ ;:";
  std::vector<std::string> values{""};
  std::string text;
  for (std::size_t i = 0; values[i].size() < 4; ++i) {
    for (const char c : alphabet) {
      values.push_back(values[i] + c);
    }
  }
  values.insert(values.end(),
                {"214748", "214749", "-214748", "9999999", "-9.9999", "1.23456", "\"1.5\"", "\"1.5",
                 "\"\"", "\"", " 1.234567", "1.2345.678", "12345678.", "123456789",
                 "999999999999999.9999999995", "1000000000000000", "0.00000000149", "0.0000000015",
                 "0.0000000000000000000000000000001"});
  for (std::size_t i = 0; i < values.size(); ++i) {
    text += fmt::format("n{0};1.0\nn{0};{1}\nn{0};-{1}\r\n", i % 500, values[i]);
  }
  CHECK(dissenting_kernel(text, {}).empty());
}

TEST_CASE("a vector kernel takes the usual rows itself") {
  const auto row = GENERATE(as<std::string>{}, "Oslo;-12.3\n", "Oslo;1.0\r\n", "\"Oslo\"; 12.34\n",
                            "Oslo;7\n", "Oslo;-52.520008\r\n", "Oslo;\"1.5\"\n",
                            std::string(200, 'x') + ";1.5\n", "1;Oslo;\"x\";2.5\r\n");
  const bool wide = row.starts_with('1');
  const auto format = wide ? layout{.columns = 4, .key_column = 1, .value_column = 3} : layout{};
  std::string text;
  for (int i = 0; i < 1000; ++i) {
    text += row;
  }
  for (const auto& use : usable_kernels().first(usable_kernels().size() - 1)) {
    CAPTURE(row, use.name);
    tally total{use};
    total.add(row, 0, format);
    std::size_t left = 0;
    use.scan(text, format, total.stations, [&](std::string_view lines) { left += lines.size(); });
    CHECK(left < text.size() / 20);
  }
}

TEST_CASE("sums stay exact over a million million rows") {
  std::string text = "big;999999999999999.999999999\n";
  for (int i = 0; i < 70'000; ++i) {
    text += "hot;214748\ncold;-214748\n";
  }
  auto total = tally_of(text);
  constexpr int doublings = 40;
  for (int i = 0; i < doublings; ++i) {
    total.absorb(travelled(total, chosen_kernel()));
  }
  const auto stations = sorted_stations(total.stations);
  REQUIRE(stations.size() == 3);
  const nanos hot = 214'748'000'000'000;
  const nanos big = nanos{1'000'000'000'000} * 1'000'000'000'000 - 1;
  const auto rows = std::int64_t{1} << doublings;
  CHECK((stations[0].all == totals{big * rows, big, big, rows}));
  CHECK((stations[1].all == totals{-hot * rows * 70'000, -hot, -hot, rows * 70'000}));
  CHECK((stations[2].all == totals{hot * rows * 70'000, hot, hot, rows * 70'000}));
}

TEST_CASE("large tables merge and sort in parallel") {
  constexpr int count = 70'000;
  std::array<std::string, 2> texts;
  for (int i = 0; i < count; ++i) {
    texts[0] += fmt::format("station {:06};{}\n", i, i % 1000 == 0 ? "1.000000001" : "1");
    texts[1] += fmt::format("station {:06};{}\n", i + 100, i % 500 == 0 ? "2.000000001" : "2");
  }
  auto total = tally_of(texts[0]);
  total.absorb(tally_of(texts[1]), {.workers = 4});
  const auto stations = sorted_stations(total.stations, {.workers = 4});
  CHECK((stations == sorted_stations(tally_of(texts[0] + texts[1]).stations, {.workers = 1})));
  CHECK(stations.size() == count + 100);
  CHECK(std::ranges::is_sorted(stations, {}, &station::name));
}

} // namespace
} // namespace troupe::test
