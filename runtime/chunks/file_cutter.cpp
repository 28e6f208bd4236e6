#include "cutter.hpp"

#include <algorithm>
#include <array>

namespace troupe::detail {

namespace {

/// Cuts at the first break past each multiple of the chunk size, and reads only around there.
class file_cutter final : public cutter {
public:
  file_cutter(const std::string& path, std::int64_t size, const chunk_options& options)
      : cutter{name_of(path), options},
        file_{std::make_shared<file>(path, name_of(path), size, size > options.size)} {}

  chunk head(std::int64_t size, const std::stop_token&) override {
    return located(0, std::min(size, file_->size()));
  }

  std::optional<chunk> next(const std::stop_token& stop) override {
    const auto start = position_;
    if (start == file_->size()) {
      return std::nullopt;
    }
    const auto mark = start - start % options().size + options().size;
    position_ = mark >= file_->size() ? file_->size() : end_of_run(start, mark - 1, stop);
    return stop.stop_requested() ? std::nullopt : std::optional{located(start, position_)};
  }

private:
  [[nodiscard]] chunk located(std::int64_t start, std::int64_t end) const {
    return chunk{std::make_shared<chunk_body>(from(), start, end - start, file_)};
  }

  std::string_view read(std::int64_t start, std::int64_t end) {
    file_->read(start, end - start, block_.data());
    return {block_.data(), static_cast<std::size_t>(end - start)};
  }

  /// Where the run that holds byte `inside` starts, which is not before `floor`.
  std::int64_t start_of_run(std::int64_t floor, std::int64_t inside) {
    while (inside > floor) {
      const auto start = std::max(floor, inside - std::ssize(block_));
      if (const auto found = last_break(read(start, inside)); found != std::string_view::npos) {
        return start + static_cast<std::int64_t>(found) + 1;
      }
      inside = start;
    }
    return floor;
  }

  /// The place after the break that ends the run. Only a run that crosses a mark can be too long.
  std::int64_t end_of_run(std::int64_t floor, std::int64_t inside, const std::stop_token& stop) {
    const auto start = options().longest > 0 ? start_of_run(floor, inside) : floor;
    while (inside < file_->size() && !stop.stop_requested()) {
      const auto text = read(inside, std::min(file_->size(), inside + std::ssize(block_)));
      const auto found = first_break(text);
      inside += static_cast<std::int64_t>(std::min(found, text.size()));
      if (too_long(inside - start)) {
        refuse_run(file_->line_at(start, from().line_end), start);
      }
      if (found != std::string_view::npos) {
        return inside + 1;
      }
    }
    return inside;
  }

  std::shared_ptr<const file> file_;
  std::int64_t position_ = 0;
  std::array<char, 4096> block_{};
};

} // namespace

std::unique_ptr<cutter> cut_file(const std::string& path, std::int64_t size,
                                 const chunk_options& options) {
  return std::make_unique<file_cutter>(path, size, options);
}

} // namespace troupe::detail
