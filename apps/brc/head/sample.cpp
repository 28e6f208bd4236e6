#include "brc/head/sample.hpp"

#include "brc/rows/number.hpp"
#include "brc/rows/row_parser.hpp"
#include "common/csv.hpp"
#include "common/text.hpp"

#include <algorithm>
#include <span>

namespace troupe::app::brc {

namespace {

using namespace std::string_view_literals;

/// The likeliest first.
constexpr std::string_view delimiters = ";\t|,";

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/// Whether `line` may only seem to be split by `delimiter`: "Oslo;1x,3" has a decimal comma, and
/// in "Oslo,<tab>1.0" the tab is a space.
bool seems_split(std::string_view line, char delimiter) {
  if (delimiter == '\t') {
    return line.contains(",\t");
  }
  const auto comma = line.find(',');
  return delimiter == ',' && comma == line.rfind(',') && line.find_first_of(";\t") < comma &&
         line.find_first_of(".\"") > line.size() &&
         std::ranges::any_of(line.substr(0, comma), is_digit);
}

char likeliest_delimiter(std::span<const sample_line> lines) {
  row_splitter splitter;
  char best = delimiters.front();
  // Lines with a number; then lines at all, a header among them; with no number, fields.
  std::pair<int, std::size_t> best_score;
  for (const char delimiter : delimiters) {
    int numbered = 0;
    std::size_t split_lines = 0;
    std::size_t splits = 0;
    for (const auto& line : lines) {
      if (line.text.contains(delimiter) && !seems_split(line.text, delimiter) &&
          splitter.split(line.text, delimiter) && splitter.fields().size() > 1) {
        numbered += std::ranges::any_of(splitter.fields(), is_numeric) ? 1 : 0;
        ++split_lines;
        splits += splitter.fields().size() - 1;
      }
    }
    if (const std::pair score{numbered, numbered > 0 ? split_lines : splits}; score > best_score) {
      best_score = score;
      best = delimiter;
    }
  }
  return best;
}

} // namespace

sample take_sample(std::string_view head, bool whole, std::optional<char> delimiter) {
  sample taken;
  if (!head.contains('\n') && head.find('\r') < head.size() - 1) {
    taken.line_end = '\r';
  }
  head = whole ? head : head.substr(0, head.find_last_of("\r\n") + 1);
  taken.end = std::ssize(head);
  for (auto rest = head; !rest.empty();) {
    const auto line = first_line(rest);
    const auto text = without_byte_order_mark(line);
    if (!trimmed(text).empty() && !is_comment(text)) {
      taken.lines.push_back({text, line.data() - head.data()});
    }
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }

  taken.delimiter = delimiter ? *delimiter : likeliest_delimiter(taken.lines);
  row_splitter splitter;
  for (auto& line : taken.lines) {
    if (splitter.split(line.text, taken.delimiter)) {
      line.fields.reserve(splitter.fields().size());
      for (const auto field : splitter.fields()) {
        line.fields.emplace_back(bare(field));
      }
    }
  }
  std::erase_if(taken.lines, [](const sample_line& line) {
    return !line.fields.empty() && std::ranges::all_of(line.fields, &std::string::empty);
  });
  return taken;
}

bool is_numeric(std::string_view text) {
  return std::ranges::any_of(".,"sv, [text = bare(text)](char mark) {
    return parse_number(text, {.mark = mark}).problem != parsed_number::fault::malformed;
  });
}

std::optional<std::string> foreign_kind(std::string_view head) {
  const auto packed = [](const std::string& tool) {
    return "this file is compressed with " + tool + "; pipe it through `" + tool + " -dc`";
  };
  const auto starts = [head](auto... marks) { return (head.starts_with(marks) || ...); };
  if (starts("\x1F\x8B"sv)) {
    return packed("gzip");
  }
  if (starts("\x28\xB5\x2F\xFD"sv)) {
    return packed("zstd");
  }
  if (starts("\xFD\x37zXZ"sv)) {
    return packed("xz");
  }
  if (starts("\x04\x22\x4D\x18"sv)) {
    return packed("lz4");
  }
  if (starts("BZh"sv) && head.size() > 4 && head.substr(4).starts_with("1AY&SY")) {
    return packed("bzip2");
  }
  if (starts("PK\x03\x04"sv)) {
    return "this file is a compressed zip archive or a spreadsheet; unpack it, or save it as CSV";
  }
  if (starts("\xFF\xFE"sv, "\xFE\xFF"sv, "\0\0\xFE\xFF"sv)) {
    return "this file is UTF-16 or UTF-32; save it as UTF-8";
  }
  return std::nullopt;
}

} // namespace troupe::app::brc
