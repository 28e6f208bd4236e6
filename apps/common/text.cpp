#include "common/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <iterator>

namespace troupe::app {

namespace {

constexpr char32_t broken = 0xFFFFFFFF;

/// A character, or one `broken` byte.
struct character {
  char32_t code;
  std::string_view bytes;
};

/// Removes the first character from `text`, which is not empty.
character take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  character taken{lead, text.substr(0, 1)};
  if (lead >= 0x80) {
    constexpr char32_t least[] = {0x80, 0x800, 0x10000};
    const auto size = static_cast<std::size_t>(std::countl_one(lead));
    bool whole = size >= 2 && size <= 4 && size <= text.size();
    char32_t code = lead & (0x7FU >> size);
    for (std::size_t i = 1; whole && i < size; ++i) {
      whole = (text[i] & 0xC0) == 0x80;
      code = code << 6 | (text[i] & 0x3F);
    }
    whole = whole && code >= least[size - 2] && code <= 0x10FFFF && (code >> 11) != 0x1B;
    taken = whole ? character{code, text.substr(0, size)} : character{broken, taken.bytes};
  }
  text.remove_prefix(taken.bytes.size());
  return taken;
}

bool acts_on_terminal(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x202A && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

bool is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}

} // namespace

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (take_character(text).code == broken) {
      return false;
    }
  }
  return true;
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && is_space(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

std::string ascii_lower(std::string_view text) {
  std::string lower{text};
  for (char& c : lower) {
    c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return lower;
}

std::string terminal_text(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const auto [code, bytes] = take_character(text);
    if (code != broken && !acts_on_terminal(code)) {
      safe += bytes;
      continue;
    }
    for (const char byte : bytes) {
      fmt::format_to(std::back_inserter(safe), "\\x{:02x}", static_cast<unsigned char>(byte));
    }
  }
  return safe;
}

std::string quoted_excerpt(std::string_view text) {
  auto rest = text;
  for (int shown = 0; shown < 60 && !rest.empty(); ++shown) {
    take_character(rest);
  }
  text.remove_suffix(rest.size());
  return fmt::format("\"{}{}\"", terminal_text(text), rest.empty() ? "" : "...");
}

void append_json(std::string& to, std::string_view text) {
  to += '"';
  while (!text.empty()) {
    const auto [code, bytes] = take_character(text);
    if (code == broken) {
      to += "\\ufffd";
    } else if (acts_on_terminal(code)) {
      fmt::format_to(std::back_inserter(to), "\\u{:04x}", static_cast<unsigned>(code));
    } else {
      to.append(code == '"' || code == '\\' ? 1 : 0, '\\').append(bytes);
    }
  }
  to += '"';
}

void append_csv(std::string& to, std::string_view text) {
  const auto starts_with_any = [](std::string_view field, std::string_view any) {
    return !field.empty() && any.contains(field.front());
  };
  const bool formula = starts_with_any(trimmed(text), "=+-@") || starts_with_any(text, "\t\r");
  // Spreadsheets in many countries also split at a semicolon or a tab.
  const bool quote = text.find_first_of(",;\t\"\r\n") != std::string_view::npos ||
                     trimmed(text).size() != text.size();
  to.append(quote ? 1 : 0, '"').append(formula ? 1 : 0, '\'');
  for (const char c : text) {
    to.append(c == '"' ? 2 : 1, c);
  }
  to.append(quote ? 1 : 0, '"');
}

} // namespace troupe::app
