#pragma once

#include "chunk_body.hpp"

#include <troupe/chunks.hpp>

#include <memory>
#include <optional>

namespace troupe::detail {

/// Cuts one input into chunks.
class cutter {
public:
  /// `options` outlives the cutter, and may change until the first `next`.
  cutter(std::string name, const chunk_options& options)
      : name_{std::move(name)}, options_{options} {}
  virtual ~cutter() = default;

  /// The input's first bytes, which `next` will give again.
  virtual chunk head(std::int64_t size, const std::stop_token& stop) = 0;

  /// Nothing at the end of the input, or after a stop.
  virtual std::optional<chunk> next(const std::stop_token& stop) = 0;

protected:
  [[nodiscard]] const chunk_options& options() const { return options_; }
  [[nodiscard]] origin from() const;

  /// Where the first and the last break stand in `text`, or `npos`.
  [[nodiscard]] std::size_t first_break(std::string_view text) const;
  [[nodiscard]] std::size_t last_break(std::string_view text) const;

  [[nodiscard]] bool too_long(std::int64_t run) const {
    return options_.longest > 0 && run > options_.longest;
  }
  [[noreturn]] void refuse_run(std::int64_t line, std::int64_t offset) const;

private:
  std::string name_;
  const chunk_options& options_;
};

/// For a regular file, whose chunks are locations.
std::unique_ptr<cutter> cut_file(const std::string& path, std::int64_t size,
                                 const chunk_options& options);

/// For what can be read only once, whose chunks hold their text.
std::unique_ptr<cutter> cut_stream(const std::string& path, const chunk_options& options);

} // namespace troupe::detail
