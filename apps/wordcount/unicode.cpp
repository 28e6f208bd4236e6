#include "wordcount/unicode.hpp"

#include <unicode/ubrk.h>
#include <unicode/ucasemap.h>
#include <unicode/utext.h>

#include <cstdint>
#include <stdexcept>

namespace troupe::app::wordcount {

namespace {

/// Calls an ICU function, and throws if it sets its last argument to a failure.
template <class Function, class... Arguments>
auto checked(Function function, Arguments... arguments) {
  struct status {
    UErrorCode code = U_ZERO_ERROR;
    ~status() noexcept(false) {
      if (U_FAILURE(code) != 0) {
        throw std::runtime_error{std::string{"ICU failed: "} + u_errorName(code)};
      }
    }
  } result;
  return function(arguments..., &result.code);
}

} // namespace

struct unicode_words::icu_objects {
  icu::LocalUTextPointer text;
  icu::LocalUBreakIteratorPointer breaks{checked(ubrk_open, UBRK_WORD, "", nullptr, 0)};
  icu::LocalUCaseMapPointer cases{checked(ucasemap_open, "", U_FOLD_CASE_DEFAULT)};
};

unicode_words::unicode_words() : icu_{std::make_unique<icu_objects>()} {}

unicode_words::~unicode_words() = default;

void unicode_words::split(std::string_view run, const visitor& visit) {
  // Most runs of English are letters and at most one mark, which need no rules.
  const bool marked = std::string_view{".,;:!?"}.contains(run.back());
  if (const auto word = run.substr(0, run.size() - (marked ? 1 : 0)); fold_plain(word)) {
    visit(word, folded_);
    return;
  }
  icu_->text.adoptInstead(checked(utext_openUTF8, icu_->text.orphan(), run.data(),
                                  static_cast<std::int64_t>(run.size())));
  UBreakIterator* breaks = icu_->breaks.getAlias();
  checked(ubrk_setUText, breaks, icu_->text.getAlias());
  for (std::int32_t start = 0, end = 0; (end = ubrk_next(breaks)) != UBRK_DONE; start = end) {
    if (ubrk_getRuleStatus(breaks) >= UBRK_WORD_NONE_LIMIT) {
      const auto word = run.substr(start, end - start);
      fold(word);
      visit(word, folded_);
    }
  }
}

bool unicode_words::fold_plain(std::string_view word) {
  folded_.clear();
  for (const char byte : word) {
    const auto lower = static_cast<char>(byte | 0x20);
    if (lower < 'a' || lower > 'z') {
      return false;
    }
    folded_ += lower;
  }
  return !word.empty();
}

void unicode_words::fold(std::string_view word) {
  folded_.resize(3 * word.size()); // Folding makes UTF-8 three times as long at most.
  folded_.resize(checked(ucasemap_utf8FoldCase, icu_->cases.getAlias(), folded_.data(),
                         static_cast<std::int32_t>(folded_.size()), word.data(),
                         static_cast<std::int32_t>(word.size())));
}

} // namespace troupe::app::wordcount
