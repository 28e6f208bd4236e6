#pragma once

#include "file.hpp"

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace troupe::detail {

/// What the chunks of one input have in common.
struct origin {
  std::string name;
  char line_end = '\n';
  bool shared = false;
};

/// What the copies of one chunk share: text that is at hand, or a place in a file.
class chunk_body {
public:
  /// Text that starts on `first_line` and lives in `owner`.
  chunk_body(origin from, std::int64_t offset, std::string_view text,
             std::shared_ptr<const void> owner, std::int64_t first_line);

  chunk_body(origin from, std::int64_t offset, std::int64_t size, std::shared_ptr<const file> in);

  /// A place that another node named. Its file is found and compared on first use.
  chunk_body(origin from, std::int64_t offset, std::int64_t size, std::int64_t file_size,
             std::string samples);

  [[nodiscard]] const origin& from() const { return from_; }
  [[nodiscard]] std::int64_t offset() const { return offset_; }
  [[nodiscard]] std::int64_t size() const { return size_; }

  /// Null unless the chunk is a place in a file.
  [[nodiscard]] const file* source() const;
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::int64_t line_at(std::int64_t offset) const;

private:
  struct claim {
    std::int64_t file_size;
    std::string samples;
  };

  origin from_;
  std::int64_t offset_;
  std::int64_t size_;
  std::int64_t first_line_ = 1;
  std::optional<claim> claim_;
  mutable std::mutex loading_;
  mutable std::shared_ptr<const file> file_;
  mutable std::shared_ptr<const void> owner_;
  mutable std::string_view text_;
};

/// A few bytes from the start, middle and end of a place, to tell copies of a file apart.
std::string samples_of(const file& in, std::int64_t offset, std::int64_t size);

/// This node's copy of the file called `name`, which must lie under the shared root.
std::shared_ptr<const file> open_shared(const std::string& name);

} // namespace troupe::detail
