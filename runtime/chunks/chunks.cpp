#include <troupe/chunks.hpp>

#include "cutter.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

namespace troupe {

namespace detail {

namespace {

/// The size of a file that can be read in any order, or nothing for a stream.
std::optional<std::int64_t> size_of(const std::string& path) {
  struct stat status{};
  if ((path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status)) != 0) {
    throw_system_failure(name_of(path));
  }
  if (S_ISDIR(status.st_mode)) {
    throw input_error{name_of(path) + ": this is a folder (a directory), not a file"};
  }
  const bool partly_read = path == "-" && lseek(STDIN_FILENO, 0, SEEK_CUR) != 0;
  return has_size(status) && !partly_read ? std::optional{status.st_size} : std::nullopt;
}

} // namespace

/// One pass over the inputs.
class chunk_reader {
public:
  chunk_reader(std::vector<std::string> paths, chunk_options options)
      : paths_{std::move(paths)}, options_{std::move(options)} {}

  void start(std::string breaks, std::stop_token stop) {
    options_.breaks = std::move(breaks);
    stop_ = std::move(stop);
  }

  chunk head(std::int64_t size, const std::stop_token& stop) {
    return cutter_ || open_next() ? cutter_->head(size, stop) : chunk{};
  }

  /// Null at the end.
  const chunk* current() {
    while (!current_ && !stop_.stop_requested() && !options_.until.stop_requested() &&
           (cutter_ || open_next())) {
      current_ = cutter_->next(stop_);
      if (!current_) {
        cutter_.reset();
      }
    }
    return current_ ? &*current_ : nullptr;
  }

  void advance() {
    current();
    current_.reset();
  }

private:
  bool open_next() {
    if (opened_ == paths_.size()) {
      return false;
    }
    const auto& path = paths_[opened_++];
    const auto size = size_of(path);
    cutter_ = size ? cut_file(path, *size, options_) : cut_stream(path, options_);
    if (size && path == "-") {
      lseek(STDIN_FILENO, *size, SEEK_SET); // Standard input is used up, whatever it is.
    }
    return true;
  }

  std::vector<std::string> paths_;
  chunk_options options_;
  std::stop_token stop_;
  std::size_t opened_ = 0;
  std::unique_ptr<cutter> cutter_;
  std::optional<chunk> current_;
};

} // namespace detail

const chunk& chunks::iterator::operator*() const {
  return *reader_->current();
}

chunks::iterator& chunks::iterator::operator++() {
  reader_->advance();
  return *this;
}

bool chunks::iterator::operator==(std::default_sentinel_t) const {
  return !reader_ || reader_->current() == nullptr;
}

chunks::chunks(std::vector<std::string> paths, chunk_options options)
    : paths_{std::move(paths)}, options_{std::move(options)} {
  if (options_.size < 1 || options_.longest < 0) {
    throw std::invalid_argument{"troupe::chunks: size must be positive, and longest not negative"};
  }
  if (options_.longest > 0) { // Then every run that is too long meets a cut, where it is measured.
    options_.size = std::min(options_.size, options_.longest);
  }
}

chunks::iterator chunks::begin(std::stop_token stop) const {
  auto reader = opened_ ? std::exchange(opened_, nullptr)
                        : std::make_shared<detail::chunk_reader>(paths_, options_);
  reader->start(options_.breaks, std::move(stop));
  return iterator{std::move(reader)};
}

std::optional<std::int64_t> chunks::size_hint() const {
  std::int64_t total = 0;
  for (const auto& path : paths_) {
    struct stat status{};
    if (path == "-" || stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
      return std::nullopt;
    }
    total += (status.st_size + options_.size - 1) / options_.size;
  }
  return total;
}

chunk chunks::head(std::int64_t size, std::stop_token stop) {
  if (!opened_) {
    opened_ = std::make_shared<detail::chunk_reader>(paths_, options_);
  }
  opened_->start(options_.breaks, {});
  return opened_->head(size, stop);
}

void chunks::break_at(std::string breaks) {
  options_.breaks = std::move(breaks);
}

} // namespace troupe
