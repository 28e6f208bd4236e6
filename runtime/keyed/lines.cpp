#include <troupe/lines.hpp>

namespace troupe {
namespace detail {
namespace {

/// A run is no more than this share of the bytes before it, until whole chunks are about that.
constexpr std::size_t shares = 1024;
constexpr std::size_t bytes_in_parts = std::size_t{32} << 20;

/// Steps to the first chunk from `at` on that has lines, and gives them. Empty at the end.
std::string_view next_lines(chunks::iterator& at) {
  for (; at != std::default_sentinel; ++at) {
    if (const std::string_view text = plain_text(*at); !text.empty()) {
      return text;
    }
  }
  return {};
}

} // namespace

std::string_view line_run::text() const {
  return part.empty() ? plain_text(whole) : part;
}

line_runs::iterator::iterator(chunks::iterator first) : chunk_{std::move(first)} {
  cut();
}

line_runs::iterator& line_runs::iterator::operator++() {
  if (rest_.empty()) {
    ++chunk_;
  }
  cut();
  return *this;
}

void line_runs::iterator::cut() {
  if (rest_.empty() && bytes_read_ >= bytes_in_parts) {
    ended_ = chunk_ == std::default_sentinel;
    run_ = {{}, ended_ ? chunk{} : *chunk_};
    return;
  }
  rest_ = rest_.empty() ? next_lines(chunk_) : rest_;
  ended_ = rest_.empty();
  const std::size_t end = rest_.find('\n', bytes_read_ / shares);
  run_.part = rest_.substr(0, end == std::string_view::npos ? end : end + 1);
  rest_.remove_prefix(run_.part.size());
  bytes_read_ += run_.part.size();
}

line_runs::iterator line_runs::begin(std::stop_token stop) const {
  return iterator{chunks_.begin(std::move(stop))};
}

line_runs::iterator line_runs::begin() const {
  return begin(actors::reader_stop());
}

line_range::iterator::iterator(chunks::iterator first) : chunk_{std::move(first)} {
  take();
}

line_range::iterator& line_range::iterator::operator++() {
  if (rest_.empty()) {
    ++chunk_;
  }
  take();
  return *this;
}

void line_range::iterator::take() {
  rest_ = rest_.empty() ? next_lines(chunk_) : rest_;
  ended_ = rest_.empty();
  line_ = take_line(rest_);
}

line_range::iterator line_range::begin(std::stop_token stop) const {
  return iterator{chunks_.begin(std::move(stop))};
}

line_range::iterator line_range::begin() const {
  return begin(actors::reader_stop());
}

} // namespace detail

std::string_view plain_text(const chunk& piece) {
  const std::string_view text = piece.text();
  if (piece.offset() != 0) {
    return text;
  }
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw input_error{piece.file() + ": this is UTF-16 (save it as UTF-8)"};
  }
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

} // namespace troupe
