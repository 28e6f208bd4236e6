#include "wordcount/print.hpp"

#include "common/text.hpp"

#include <troupe/flow.hpp>
#include <troupe/stream.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <span>

namespace troupe::app::wordcount {

namespace {

/// What decides a word's place, nearly always without a look at the word itself.
struct rank {
  explicit rank(const word_counts::value_type& counted)
      : count{counted.second}, word{&counted.first} {
    std::array<unsigned char, 8> first{};
    word->copy(reinterpret_cast<char*>(first.data()), first.size());
    for (const unsigned char byte : first) {
      prefix = prefix << 8 | byte;
    }
  }

  bool operator<(const rank& other) const {
    if (((count ^ other.count) | (prefix ^ other.prefix)) == 0) [[unlikely]] {
      return *word < *other.word;
    }
    return count + (prefix < other.prefix ? 1 : 0) > other.count;
  }

  std::int64_t count;
  std::uint64_t prefix = 0;
  const std::string* word;
};

std::vector<rank> best_ranks(const word_counts& counts, std::size_t top, const options& how) {
  const auto to_rank = [](const word_counts::value_type& counted) { return rank{counted}; };
  if (top < counts.size() / 64) {
    const auto ranks = counts | std::views::transform(to_rank);
    std::vector<rank> best(ranks.begin(), ranks.begin() + static_cast<std::ptrdiff_t>(top));
    std::partial_sort_copy(ranks.begin(), ranks.end(), best.begin(), best.end());
    return best;
  }
  auto all = from(counts).map(to_rank).sort().collect(how);
  all.erase(all.begin() + static_cast<std::ptrdiff_t>(std::min(top, all.size())), all.end());
  return all;
}

void append_row(std::string& text, const rank& row, format shape, bool terminal) {
  if (shape == format::json) {
    text += "  {\"word\": ";
    append_json(text, *row.word);
    text += ", \"count\": ";
  } else if (shape == format::csv) {
    append_csv(text, terminal ? terminal_text(*row.word) : *row.word);
    text += ',';
  } else {
    terminal ? text += terminal_text(*row.word) : text += *row.word;
    text += '\t';
  }
  const fmt::format_int count{row.count};
  text.append(count.data(), count.size());
}

} // namespace

void print_counts(const word_counts& counts, std::size_t top, format shape, output& out,
                  const options& how) {
  constexpr std::size_t page_rows = 2048;
  const auto ranks = best_ranks(counts, top, how);
  const auto format_page = [&, terminal = out.is_terminal()](std::size_t page) {
    const auto rest = std::span{ranks}.subspan(page * page_rows);
    const auto rows = rest.first(std::min(page_rows, rest.size()));
    for (const rank& row : rows) {
      __builtin_prefetch(row.word);
    }
    std::string text;
    for (const rank& row : rows) {
      append_row(text, row, shape, terminal);
      text += shape != format::json ? "\n" : &row == &ranks.back() ? "}\n" : "},\n";
    }
    return text;
  };
  out.write(shape == format::json ? "[\n" : shape == format::csv ? "word,count\n" : "");
  const std::size_t pages = (ranks.size() + page_rows - 1) / page_rows;
  for (const auto& text : stream(std::views::iota(std::size_t{0}, pages), format_page, how)) {
    out.write(text);
  }
  out.write(shape == format::json ? "]\n" : "");
}

} // namespace troupe::app::wordcount
