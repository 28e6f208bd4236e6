#pragma once

// Words as Unicode defines them.

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace troupe::app::wordcount {

/// Finds words by ICU's boundary rules and dictionaries, and folds their case. For one thread.
class unicode_words {
public:
  /// Gets a word as it stands in the text, and with its case folded.
  using visitor = std::function<void(std::string_view original, std::string_view folded)>;

  unicode_words();
  ~unicode_words();

  /// Visits the words of `run`, which is UTF-8 without ASCII white space. No word spans that.
  void split(std::string_view run, const visitor& visit);

private:
  struct icu_objects;

  [[nodiscard]] bool fold_plain(std::string_view word);
  void fold(std::string_view word);

  std::unique_ptr<icu_objects> icu_;
  std::string folded_;
};

} // namespace troupe::app::wordcount
