#include "whois/names/word_list.hpp"

#include "common/command.hpp"
#include "common/csv.hpp"
#include "common/text.hpp"
#include "whois/replies/prose.hpp"
#include "whois/unicode.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <optional>

namespace troupe::app::whois {

namespace {

/// How far down a header may stand, below a title.
constexpr std::size_t header_depth = 10;

/// How many lines one quoted cell may span.
constexpr std::size_t tallest_cell = 100;

struct line {
  std::size_t number;
  std::string_view text;
};

struct row {
  std::size_t number;
  std::vector<std::string> cells;

  [[nodiscard]] std::string_view at(std::size_t column) const {
    return column < cells.size() ? cells[column] : std::string_view{};
  }

  [[nodiscard]] bool is_single_cell() const {
    return std::ranges::count(cells, "") + 1 == std::ssize(cells);
  }
};

std::string place(const list_format& format, std::size_t number) {
  return format.name + ":" + std::to_string(number) + ": ";
}

std::string text_in(std::string_view bytes, const list_format& format) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xd0\xcf\x11\xe0")) {
    throw std::runtime_error{format.name + " is a workbook, not text: save it as CSV"};
  }
  static const RE2 either_order{"(?i)utf[-_]?16"};
  if (RE2::FullMatch(format.encoding, either_order) && !bytes.empty() &&
      !bytes.starts_with("\xff\xfe") && !bytes.starts_with("\xfe\xff")) {
    throw std::runtime_error{format.name +
                             " has no byte order mark: say which UTF-16 it is, with " +
                             "--encoding UTF-16LE (usual on Windows) or --encoding UTF-16BE"};
  }
  auto read = decode(bytes, format.encoding);
  if (!read) {
    throw usage_error{"--encoding: there is no encoding named " + quoted_excerpt(format.encoding)};
  }
  if (const auto nul = read->text.find('\0'); !read->complete || nul != std::string::npos) {
    const auto number = lines_of(read->text.substr(0, nul) + "?").size();
    throw std::runtime_error{
        place(format, number) + "this is not " + format.encoding +
        " text (name its encoding, as in --encoding GBK or --encoding UTF-16)"};
  }
  return std::string{without_byte_order_mark(read->text)};
}

/// Where --column picks a later column, a first cell such as "#" or "#12" starts no comment.
bool is_blank_or_comment(std::string_view text, const list_format& format) {
  static const RE2 first_cell{R"((?:#|＃)(?:[^ #]| *\d* *[\t;,|]))"};
  text = without_spaces_around(text);
  if (!text.starts_with('#') && !text.starts_with("＃")) {
    return text.empty();
  }
  re2::StringPiece rest{text.data(), text.size()};
  return format.column.empty() || format.column == "1" || !RE2::Consume(&rest, first_cell);
}

/// A cell without its spaces, or a comment at its end.
std::string plain_cell(std::string_view cell) {
  static const RE2 comment{R"([\s\pZ]#.*)"};
  std::string text{without_spaces_around(cell)};
  RE2::Replace(&text, comment, "");
  return std::string{without_spaces_around(text)};
}

/// The separator that is on the first line or on half of them. A plain list has none.
std::optional<char> separator_of(const std::vector<line>& lines, const list_format& format) {
  std::vector<std::string> texts;
  for (const auto& each : lines) {
    if (!is_blank_or_comment(each.text, format) && texts.size() < 1000) {
      texts.push_back(plain_cell(each.text));
    }
  }
  std::optional<char> best;
  std::size_t most = 0;
  row_splitter splitter;
  for (const char separator : {'\t', ';', ',', '|'}) {
    const auto divides = [&](const std::string& text) {
      // A quote that stays open may be a cell of several lines.
      return splitter.split(text, separator)
                 ? splitter.fields().size() > 1
                 : std::ranges::count(text, '"') % 2 != 0 && text.find(separator) < text.rfind('"');
    };
    const auto count = static_cast<std::size_t>(std::ranges::count_if(texts, divides));
    if (count > most && (2 * count >= texts.size() || divides(texts.front()))) {
      best = separator;
      most = count;
    }
  }
  return best;
}

std::vector<row> rows_in(std::string_view text, const list_format& format) {
  std::vector<line> lines;
  for (const auto each : lines_of(text)) {
    lines.push_back({lines.size() + 1, each});
  }
  std::optional<char> separator;
  if (!lines.empty() && lines.front().text.size() == 5 && text.starts_with("sep=")) {
    separator = lines.front().text.back();
    lines.erase(lines.begin());
  } else {
    separator = separator_of(lines, format);
  }

  std::vector<row> rows;
  row_splitter splitter;
  for (auto next = lines.begin(); next != lines.end();) {
    const auto [number, first] = *next++;
    if (is_blank_or_comment(first, format)) {
      continue;
    }
    std::string whole{first};
    bool closed = splitter.split(whole, separator.value_or('\0'));
    for (; separator && !closed; closed = splitter.split(whole, *separator)) {
      if (next == lines.end() || next->number > number + tallest_cell) {
        throw std::runtime_error{place(format, number) + "a quoted cell is not closed"};
      }
      whole.append(" ").append(next++->text);
    }
    row read{number, {}};
    for (const auto cell : closed ? splitter.fields() : std::vector{first}) {
      read.cells.push_back(plain_cell(cell));
    }
    if (std::ranges::count(read.cells, "") < std::ssize(read.cells) &&
        (!read.cells.front().starts_with('#') ||
         (!format.column.empty() && !read.is_single_cell()))) {
      rows.push_back(std::move(read));
    }
  }
  return rows;
}

bool is_usual_heading(std::string_view cell) {
  static const RE2 heading{
      R"((?i)(?:(?:domain|host|brand|company|product)[ _-]?)?names?|(?:domain|(?:key)?word|url|(?:web)?site|host|brand|candidate|term|idea)s?)"
      R"(|域名|网址|網址|名[称稱字]|(?:关键|關鍵|单|單)?[词詞][语語]?|关键字|中文|品牌)"};
  return RE2::FullMatch(std::string{cell}, heading);
}

/// Where the entries are: their column, and the first row below any header.
struct layout {
  std::size_t column = 0;
  std::size_t first_row = 0;
};

layout layout_by_name(const std::vector<row>& rows, const list_format& format) {
  const auto wanted = ascii_lower(without_spaces_around(format.column));
  for (std::size_t i = 0; i < std::min(rows.size(), header_depth); ++i) {
    const auto& cells = rows[i].cells;
    if (const auto at = std::ranges::find(cells, wanted, ascii_lower); at != cells.end()) {
      return {static_cast<std::size_t>(at - cells.begin()), i + 1};
    }
  }
  std::string names;
  for (const auto& cell : rows.front().cells) {
    names += (names.empty() ? "" : ", ") + quoted_excerpt(cell);
  }
  throw std::runtime_error{place(format, rows.front().number) + "--column " +
                           quoted_excerpt(format.column) + " is not among " + names};
}

/// A usual heading is a header if it could not be meant as a word: it has other cells beside it
/// and only a title above it, or nothing but domains below it.
std::size_t first_row_below_header(const std::vector<row>& rows, std::size_t column) {
  const auto is_domain = [&](const row& each) { return each.at(column).contains('.'); };
  for (std::size_t i = 0; i < std::min(rows.size(), header_depth); ++i) {
    const auto below = rows.begin() + static_cast<std::ptrdiff_t>(i) + 1;
    if (is_usual_heading(rows[i].at(column)) &&
        (!rows[i].is_single_cell() ||
         (i == 0 && below != rows.end() && std::all_of(below, rows.end(), is_domain)))) {
      return i + 1;
    }
    if (!rows[i].is_single_cell()) {
      break;
    }
  }
  return 0;
}

layout layout_of(const std::vector<row>& rows, const list_format& format) {
  const auto has_text = [&](std::size_t column) {
    return std::ranges::any_of(rows, [&](const row& each) { return !each.at(column).empty(); });
  };
  std::size_t number = 1;
  if (format.column.empty()) {
    while (!has_text(number - 1)) {
      ++number;
    }
  } else if (const auto* end = format.column.data() + format.column.size();
             std::from_chars(format.column.data(), end, number).ptr != end) {
    return layout_by_name(rows, format);
  } else if (number == 0) {
    throw usage_error{"--column: columns are counted from 1"};
  } else if (!has_text(number - 1)) {
    throw std::runtime_error{format.name + ": no row has anything in --column " + format.column};
  }
  return {number - 1, first_row_below_header(rows, number - 1)};
}

} // namespace

word_list read_word_list(std::string_view bytes, const list_format& format) {
  const auto rows = rows_in(text_in(bytes, format), format);
  word_list list;
  if (rows.empty()) {
    return list;
  }
  const auto [column, first_row] = layout_of(rows, format);
  if (first_row > 0) {
    const auto& header = rows[first_row - 1];
    list.notes.push_back(place(format, header.number) + "reading the column below " +
                         quoted_excerpt(header.at(column)));
  } else if (format.column.empty() && !rows.front().is_single_cell()) {
    list.notes.push_back(format.name + ": reading column " + std::to_string(column + 1) +
                         ", with no header (--column NAME picks a column by its header)");
  }
  for (auto i = first_row; i < rows.size(); ++i) {
    if (const auto entry = rows[i].at(column);
        !entry.empty() && (column > 0 || !entry.starts_with('#'))) {
      list.entries.emplace_back(entry);
    }
  }
  return list;
}

} // namespace troupe::app::whois
