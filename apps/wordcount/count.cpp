#include "wordcount/count.hpp"

#include "common/text.hpp"
#include "wordcount/unicode.hpp"
#include "wordcount/words.hpp"

#include <troupe/lines.hpp>
#include <troupe/map_reduce.hpp>

#include <fmt/core.h>

namespace troupe::app::wordcount {

namespace {

constexpr std::int64_t longest_word = 1 << 20;
/// With `--unicode`, text needs no white space between its words.
constexpr std::int64_t longest_unicode_run = 256 << 20;

/// Fails the job at `part`, which lies in the chunk's text.
[[noreturn]] void refuse(const chunk& piece, std::string_view part, std::string_view cause) {
  const std::int64_t offset = piece.offset() + (part.data() - piece.text().data());
  throw input_error{fmt::format("{}:{}: the word at byte {} {}", piece.file(),
                                piece.line_at(offset), offset, cause)};
}

void for_each_unicode_word(const chunk& piece, const std::function<void(std::string_view)>& visit) {
  const unicode_words::visitor checked = [&](std::string_view original, std::string_view folded) {
    if (std::ssize(original) > longest_word) {
      refuse(piece, original, "is longer than 1 MiB");
    }
    visit(folded);
  };
  const std::string_view text = plain_text(piece);
  const bool all_valid = is_utf8(text);
  unicode_words words;
  for_each_word(text, [&](std::string_view run) {
    if (!all_valid && !is_utf8(run)) {
      refuse(piece, run, "is not UTF-8, which --unicode needs: " + quoted_excerpt(run));
    }
    words.split(run, checked);
  });
}

/// The mapper: a one for each word of a chunk.
struct emit_words {
  bool unicode = false;

  void operator()(const chunk& piece, auto& emit) const {
    const auto count = [&](std::string_view word) { emit(word, 1); };
    if (unicode) {
      for_each_unicode_word(piece, count);
    } else {
      for_each_word(plain_text(piece), count);
    }
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(unicode);
  }
};

} // namespace

word_counts count_words(place_flags& place, const std::vector<std::string>& paths, bool unicode,
                        const options& how) {
  const chunks input{paths,
                     {.breaks = white_space,
                      .longest = unicode ? longest_unicode_run : longest_word,
                      .shared = place.shares_files()}};
  return place.visit([&](const auto& where) {
    return map_combine<std::string, std::int64_t>(where, input, emit_words{unicode}, std::plus{},
                                                  how);
  });
}

} // namespace troupe::app::wordcount
