// troupe gen brc: measurements, written in parallel. Each block of rows has a generator of its own,
// so the bytes do not depend on the workers.

#include "brc/rows/row_parser.hpp"
#include "common/command.hpp"
#include "common/job.hpp"
#include "common/output.hpp"
#include "common/text.hpp"

#include <troupe/chunks.hpp>
#include <troupe/stream.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <ranges>

namespace troupe::app::brc {

namespace {

constexpr std::int64_t most_stations = 100'000'000;

/// SplitMix64, which gives the same numbers on every platform.
class generator {
public:
  generator(std::int64_t seed, std::int64_t stream) : state_{static_cast<std::uint64_t>(seed)} {
    state_ = next() + static_cast<std::uint64_t>(stream);
    state_ = next();
  }

  std::uint64_t next() {
    auto bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
  }

  std::size_t below(std::size_t limit) {
    return static_cast<std::size_t>(__uint128_t{next()} * limit >> 64);
  }

  /// Tenths in a bell around zero, with a standard deviation of ten degrees.
  int deviation() {
    const auto bits = next();
    const auto sum = (bits & 0xFFFF) + (bits >> 16 & 0xFFFF) + (bits >> 32 & 0xFFFF) + (bits >> 48);
    return static_cast<int>((sum * 347 + (1 << 16)) >> 17) - 347;
  }

private:
  std::uint64_t state_;
};

struct source {
  /// The name and the semicolon.
  std::string start;
  int mean_tenths = 0;
};

/// A name's first syllables spell its number, so no two are alike.
std::vector<source> made_up_stations(std::int64_t count, std::int64_t seed) {
  constexpr std::string_view consonants = "bdfghklmnprstvwz";
  constexpr std::string_view vowels = "aeiou";
  constexpr std::string_view endings[] = {"",   "",    "n",      "rn",   "ld",
                                          "ny", "ría", "lström", " Bay", " Heights"};
  generator random{seed, -1};
  std::vector<source> stations;
  stations.reserve(static_cast<std::size_t>(count));
  for (std::size_t number = 0; std::cmp_less(number, count); ++number) {
    std::string name;
    for (auto rest = number + 80; rest > 0; rest /= 80) {
      name.append({consonants[rest % 16], vowels[rest / 16 % 5]});
    }
    name.front() = static_cast<char>(name.front() - 'a' + 'A');
    name.append(endings[random.below(std::size(endings))]).append(";");
    stations.push_back({std::move(name), static_cast<int>(random.below(400)) - 100});
  }
  return stations;
}

std::vector<source> read_stations(const std::string& path) {
  const layout format;
  row_parser parser{format};
  std::vector<source> stations;
  for (const chunk& piece : chunks{path, {.longest = 1 << 20}}) {
    for (auto rest = piece.text(); !rest.empty();) {
      const auto line = first_line(rest);
      auto row = parser.parse(line);
      row.kind = row.kind == verdict::row ? check_name(row.spelling) : row.kind;
      if (row.kind == verdict::row) {
        const auto tenths = std::clamp<nanos>(row.value / 100'000'000, -999, 999);
        stations.push_back({std::string{trimmed(row.spelling)} + ';', static_cast<int>(tenths)});
      } else if (row.kind != verdict::nothing && !parser.is_remark(line, row.kind)) {
        const auto offset = piece.offset() + (line.data() - piece.text().data());
        throw input_error{fmt::format("{}:{}: {} (each line is name;mean)", piece.file(),
                                      piece.line_at(offset), parser.explain(line, row))};
      }
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    }
  }
  if (stations.empty()) {
    throw input_error{path + ": there is no station in it (each line is name;mean)"};
  }
  return stations;
}

std::string write_rows(const std::vector<source>& stations, std::size_t longest_row,
                       std::int64_t rows, generator random) {
  std::string text(static_cast<std::size_t>(rows) * longest_row, '\0');
  char* at = text.data();
  for (; rows > 0; --rows) {
    const auto& from = stations[random.below(stations.size())];
    const int tenths = std::clamp(from.mean_tenths + random.deviation(), -999, 999);
    const int size = std::abs(tenths);
    at = std::ranges::copy(from.start, at).out;
    *at = '-';
    at += tenths < 0 ? 1 : 0;
    *at = static_cast<char>('0' + size / 100);
    at += size >= 100 ? 1 : 0;
    for (const int c : {'0' + size / 10 % 10, int{'.'}, '0' + size % 10, int{'\n'}}) {
      *at++ = static_cast<char>(c);
    }
  }
  text.resize(static_cast<std::size_t>(at - text.data()));
  return text;
}

class generate_command final : public command {
public:
  void declare(flags& to) override {
    to.count({"--rows", "N", "How many rows, such as 1000 or 10M"}, rows_);
    to.count({"--bytes", "N", "Or as many whole rows as fit in this size, such as 500MB"}, bytes_);
    to.text({"--stations", "FILE|N", "A file of name;mean lines, or how many to make up (413)"},
            stations_);
    to.count({"--seed", "N", "The same seed gives the same bytes (default 1)"}, seed_);
    to.text({"-o,--output", "FILE", "Where to write (default: standard output)"}, path_);
    job_.declare(to);
  }

  exit_code run() override {
    if ((rows_ < 0) == (bytes_ < 0)) {
      throw usage_error{"give one of --rows and --bytes"};
    }
    const auto stations = load_stations();
    const auto sizes =
        stations | std::views::transform([](const source& each) { return each.start.size(); });
    const auto longest_row = std::ranges::max(sizes) + 6;
    const auto block_rows =
        std::max<std::int64_t>(1, (512 << 10) / static_cast<std::int64_t>(longest_row));
    const auto rows =
        rows_ >= 0 ? rows_ : bytes_ / static_cast<std::int64_t>(std::ranges::min(sizes) + 4);
    const auto blocks = std::views::iota(std::int64_t{0}, rows / block_rows + 1);
    const auto write_block = [&](std::int64_t block) {
      return write_rows(stations, longest_row, std::min(block_rows, rows - block * block_rows),
                        {seed_, block});
    };

    output out{path_}; // While it waits for the reader of a named pipe, Ctrl-C ends the process.
    auto opts = job_.start();
    opts.window = 4 * opts.workers.value_or(usable_cpus());
    if (out.is_terminal()) {
      opts.on_progress = nullptr;
    }
    std::int64_t written = 0;
    for (const std::string& text : troupe::stream(blocks, write_block, opts)) {
      std::string_view fitting = text;
      if (bytes_ >= 0 && std::ssize(text) > bytes_ - written) {
        fitting = fitting.substr(0, static_cast<std::size_t>(bytes_ - written));
        fitting = fitting.substr(0, fitting.rfind('\n') + 1);
      }
      out.write(fitting);
      written += std::ssize(fitting);
      if (fitting.size() < text.size()) {
        break;
      }
    }
    job_.finish({{written, "bytes"}});
    out.finish();
    return exit_code::success;
  }

private:
  [[nodiscard]] std::vector<source> load_stations() const {
    std::int64_t count = 0;
    try {
      count = parse_count(stations_);
    } catch (const usage_error&) {
      return read_stations(stations_);
    }
    if (count < 1 || count > most_stations) {
      throw usage_error{fmt::format("--stations: give from 1 to {}", most_stations)};
    }
    return made_up_stations(count, seed_);
  }

  std::int64_t rows_ = -1;
  std::int64_t bytes_ = -1;
  std::string stations_ = "413";
  std::int64_t seed_ = 1;
  std::string path_ = "-";
  job job_;
};

const registration<generate_command> generate_registered{
    {"gen brc", "Write lines of station;temperature",
     "troupe gen brc --rows 10M -o measurements.txt\n"
     "troupe gen brc --bytes 1GB --stations 10000 | troupe brc -"}};

} // namespace

} // namespace troupe::app::brc
