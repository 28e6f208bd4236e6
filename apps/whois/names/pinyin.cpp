#include "whois/names/pinyin.hpp"

#include "whois/replies/prose.hpp"
#include "whois/unicode.hpp"

#include <unicode/translit.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>
#include <stdexcept>
#include <unordered_map>
#include <vector>

// Rime's pinyin_simp dictionary: a phrase, its syllables and a count on each line.
asm(".pushsection .rodata\n"
    "troupe_pinyin_dictionary:\n"
    ".incbin \"" TROUPE_PINYIN_DICTIONARY "\"\n"
    ".byte 0\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char troupe_pinyin_dictionary[];

namespace troupe::app::whois {

namespace {

/// In characters.
constexpr std::size_t longest_phrase = 8;

/// What each further phrase costs a reading: about the logarithm of the sum of all counts.
constexpr double phrase_cost = 18;

struct entry {
  std::string_view syllables;
  long count = 0;
};

/// Each phrase with its most common reading.
const std::unordered_map<std::string_view, entry>& dictionary() {
  static const auto phrases = [] {
    std::unordered_map<std::string_view, entry> read;
    const auto lines = lines_of(troupe_pinyin_dictionary);
    read.reserve(lines.size());
    for (const auto line : lines) {
      const auto first = line.find('\t');
      const auto last = line.rfind('\t');
      if (first != last) {
        entry next{line.substr(first + 1, last - first - 1)};
        std::from_chars(line.data() + last + 1, line.data() + line.size(), next.count);
        auto& kept = read.try_emplace(line.substr(0, first), next).first->second;
        kept = next.count > kept.count ? next : kept;
      }
    }
    return read;
  }();
  return phrases;
}

std::unique_ptr<const icu::Transliterator> transliterator(const char16_t* rules) {
  auto status = U_ZERO_ERROR;
  std::unique_ptr<const icu::Transliterator> made{
      icu::Transliterator::createInstance(rules, UTRANS_FORWARD, status)};
  if (U_FAILURE(status)) {
    throw std::runtime_error{std::string{"ICU cannot read Chinese: "} + u_errorName(status)};
  }
  return made;
}

std::string utf8(const icu::UnicodeString& text) {
  std::string bytes;
  return text.toUTF8String(bytes);
}

/// Characters `from` up to `to` of `text`.
std::string slice(const icu::UnicodeString& text, std::size_t from, std::size_t to) {
  return utf8(text.tempSubStringBetween(text.moveIndex32(0, static_cast<std::int32_t>(from)),
                                        text.moveIndex32(0, static_cast<std::int32_t>(to))));
}

/// The dictionary's syllables as people type them in a domain.
std::string spelled(std::string_view syllables) {
  std::string text;
  while (!syllables.empty()) {
    const auto syllable = syllables.substr(0, syllables.find(' '));
    text += syllable == "lue" ? "lve" : syllable == "nue" ? "nve" : syllable;
    syllables.remove_prefix(std::min(syllable.size() + 1, syllables.size()));
  }
  return text;
}

/// ICU's reading of a character that the dictionary lacks.
std::string rare_character(const std::string& character) {
  static const auto to_latin = transliterator(u"Han-Latin; NFD");
  static const auto to_plain = transliterator(u"[:Mn:] Remove");
  auto text = icu::UnicodeString::fromUTF8(character);
  to_latin->transliterate(text);
  to_plain->transliterate(text.findAndReplace(u"u\u0308", u"v"));
  return utf8(text);
}

/// The likeliest way to read a run of Chinese characters as phrases.
std::string read_run(const icu::UnicodeString& run) {
  static const auto simplify = transliterator(u"Traditional-Simplified");
  auto simplified = run;
  simplify->transliterate(simplified);

  struct reading {
    double cost = HUGE_VAL;
    std::string pinyin;
  };
  // best[n] reads the first n characters.
  std::vector<reading> best(static_cast<std::size_t>(run.countChar32()) + 1);
  best[0].cost = 0;
  for (std::size_t end = 1; end < best.size(); ++end) {
    for (auto start = end - std::min(end, longest_phrase); start < end; ++start) {
      auto found = dictionary().find(slice(run, start, end));
      if (found == dictionary().end()) {
        found = dictionary().find(slice(simplified, start, end));
      }
      if (found != dictionary().end()) {
        const auto cost = best[start].cost + phrase_cost - std::log1p(found->second.count);
        if (cost < best[end].cost) {
          best[end] = {cost, best[start].pinyin + spelled(found->second.syllables)};
        }
      } else if (start + 1 == end && best[end].pinyin.empty()) {
        best[end] = {best[start].cost + phrase_cost,
                     best[start].pinyin + rare_character(slice(run, start, end))};
      }
    }
  }
  return best.back().pinyin;
}

bool is_han(UChar32 character) {
  auto status = U_ZERO_ERROR;
  return uscript_getScript(character, &status) == USCRIPT_HAN;
}

} // namespace

std::string to_pinyin(std::string_view word) {
  if (is_ascii(word)) {
    return std::string{word};
  }
  const auto text =
      icu::UnicodeString::fromUTF8({word.data(), static_cast<std::int32_t>(word.size())});
  std::string result;
  for (std::int32_t start = 0, end = 0; start < text.length(); start = end) {
    const bool han = is_han(text.char32At(start));
    while (end < text.length() && is_han(text.char32At(end)) == han) {
      end = text.moveIndex32(end, 1);
    }
    const auto run = text.tempSubStringBetween(start, end);
    result += han ? read_run(run) : utf8(run);
  }
  return result;
}

} // namespace troupe::app::whois
