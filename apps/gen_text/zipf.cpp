#include "gen_text/zipf.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <string_view>

namespace troupe::app::gen_text {

namespace {

/// The consonants spell the rank, so no two words are equal. Vowels only vary the length.
void append_word(std::string& text, std::uint64_t rank) {
  constexpr std::string_view consonants = "tnsrhldcmfpgwbvkxjqz";
  constexpr std::string_view vowels[] = {"",  "",  "",  "a",  "e",  "i",  "o",  "u",
                                         "e", "a", "y", "ea", "ou", "io", "ai", "eau"};
  std::uint64_t noise = rank * 0x9e3779b97f4a7c15;
  for (; rank != 0; rank = (rank - 1) / consonants.size(), noise <<= 4) {
    text += consonants[(rank - 1) % consonants.size()];
    text += vowels[noise >> 60];
  }
}

} // namespace

std::string zipf_text::page(std::int64_t number, std::int64_t lines) const {
  std::seed_seq seeds{seed, seed >> 32, number, number >> 32};
  std::mt19937_64 random{seeds};
  const double scale = std::log2(static_cast<double>(words) + 1) * 0x1p-64;
  std::string text;
  for (std::int64_t line = 0; line < lines; ++line) {
    for (std::uint64_t left = 4 + random() % 16; left > 0; --left) {
      const auto rank = static_cast<std::int64_t>(std::exp2(static_cast<double>(random()) * scale));
      append_word(text, static_cast<std::uint64_t>(std::min(rank, words)));
      text += left == 1 ? '\n' : ' ';
    }
  }
  return text;
}

} // namespace troupe::app::gen_text
