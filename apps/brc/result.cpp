#include "brc/result.hpp"

#include "brc/rows/row_parser.hpp"
#include "common/text.hpp"

#include <troupe/for_each.hpp>
#include <troupe/map.hpp>

#include <algorithm>
#include <span>

namespace troupe::app::brc {

namespace {

/// Up to this many stations are not worth another worker.
constexpr std::size_t part_size = 16'384;

/// UTF-16 puts what lies beyond U+FFFF before U+E000, and UTF-8 after it. Only lead bytes differ.
unsigned utf16_rank(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return byte == 0xEE || byte == 0xEF ? byte + 0x10U : byte;
}

/// A station in a form that is quick to sort.
struct ranked {
  /// The ranks of the name's first bytes.
  std::uint64_t prefix = 0;
  station* of;

  explicit ranked(station& entry) : of{&entry} {
    for (std::size_t i = 0; i < sizeof prefix; ++i) {
      prefix = prefix << 8 | (i < of->name.size() ? utf16_rank(of->name[i]) : 0);
    }
  }

  bool operator<(const ranked& other) const {
    if (prefix != other.prefix) {
      return prefix < other.prefix;
    }
    const auto [mine, theirs] = std::ranges::mismatch(of->name, other.of->name);
    return theirs != other.of->name.end() &&
           (mine == of->name.end() || utf16_rank(*mine) < utf16_rank(*theirs));
  }
};

/// Halves the parts around their medians until they are small, and sorts those.
void sort_in_parallel(std::span<ranked> all, const options& opts) {
  if (all.size() <= part_size) {
    std::sort(all.begin(), all.end());
    return;
  }
  std::vector parts{all};
  const auto workers = static_cast<std::size_t>(opts.workers.value_or(usable_cpus()));
  while (parts.size() < workers && parts.front().size() > part_size) {
    troupe::for_each(
        parts,
        [](std::span<ranked> part) {
          std::nth_element(part.begin(), part.begin() + std::ssize(part) / 2, part.end());
        },
        opts);
    for (const auto part : std::exchange(parts, {})) {
      parts.insert(parts.end(), {part.first(part.size() / 2), part.subspan(part.size() / 2)});
    }
  }
  troupe::for_each(
      parts, [](std::span<ranked> part) { std::sort(part.begin(), part.end()); }, opts);
}

/// How a format writes the list, and what it puts before each figure of a station.
struct punctuation {
  std::string_view opening, between, closing;
  std::string_view name, min, mean, max, count, end;
};

punctuation punctuation_of(result_format format) {
  switch (format) {
  case result_format::csv:
    return {"station,min,mean,max,count\n", "", "", "", ",", ",", ",", ",", "\n"};
  case result_format::json:
    return {"[",         ",",           "\n]\n", "\n{\"station\":", ",\"min\":", ",\"mean\":",
            ",\"max\":", ",\"count\":", "}"};
  case result_format::challenge:
    break;
  }
  return {"{", ", ", "}\n", "", "=", "/", "/", "", ""};
}

} // namespace

std::vector<station> sorted_stations(const station_table& table, const options& opts) {
  std::vector<station> spelled;
  spelled.reserve(table.size());
  std::array<char, short_size> spelling{};
  std::string unquoted;
  for (const slot& each : table.slots()) {
    if (!each.is_vacant()) {
      unquoted.clear();
      spelled.push_back({std::string{name_of(station_table::spelling_of(each, spelling), unquoted)},
                         table.totals_of(each)});
    }
  }
  std::vector<ranked> order(spelled.begin(), spelled.end());
  sort_in_parallel(order, opts);

  std::vector<station> sorted;
  sorted.reserve(order.size());
  for (const auto& each : order) {
    if (!sorted.empty() && sorted.back().name == each.of->name) {
      sorted.back().all.add(each.of->all);
    } else {
      sorted.push_back(std::move(*each.of));
    }
  }
  return sorted;
}

void write_stations(output& to, const std::vector<station>& stations, result_format format,
                    int decimals, const options& opts) {
  const auto signs = punctuation_of(format);
  const auto text_of = [&, terminal = to.is_terminal()](std::span<const station> part) {
    std::string text;
    for (const auto& each : part) {
      text.append(&each == stations.data() ? "" : signs.between).append(signs.name);
      if (format == result_format::json) {
        append_json(text, each.name);
      } else if (format == result_format::csv) {
        append_csv(text, terminal ? terminal_text(each.name) : each.name);
      } else {
        text += terminal ? terminal_text(each.name) : each.name;
      }
      append_quotient(text += signs.min, each.all.min, 1, decimals);
      append_quotient(text += signs.mean, each.all.sum, each.all.count, decimals);
      append_quotient(text += signs.max, each.all.max, 1, decimals);
      if (!signs.count.empty()) {
        text.append(signs.count).append(std::to_string(each.all.count));
      }
      text += signs.end;
    }
    return text;
  };
  std::vector<std::span<const station>> parts;
  for (std::span rest{stations}; !rest.empty(); rest = rest.subspan(parts.back().size())) {
    parts.push_back(rest.first(std::min(part_size, rest.size())));
  }
  const auto texts =
      parts.size() > 1 ? troupe::map(parts, text_of, opts) : std::vector{text_of(stations)};
  to.write(signs.opening);
  for (const auto& text : texts) {
    to.write(text);
  }
  to.write(signs.closing);
}

} // namespace troupe::app::brc
