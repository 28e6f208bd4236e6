#pragma once

#include <troupe/detail/flow/line_runs.hpp>
#include <troupe/flow.hpp>

namespace troupe {

/// A chunk's text without the byte order mark that its input may start with. Throws `input_error`
/// if that says UTF-16.
[[nodiscard]] std::string_view plain_text(const chunk& piece);

/// The lines of files, pipes or standard input ("-"), as `std::string`s without their LF or CRLF.
/// A byte order mark is dropped, the last line needs no line end, and a line may have any length.
/// It is both a flow and an input range. Flows, `map_reduce` and `map_combine` read it in parallel.
/// Failures throw `input_error`.
class lines : public detail::line_range,
              public flow<local, detail::source_node<local, detail::line_range>> {
public:
  /// Takes a path or a range of paths, as `chunks` does.
  template <class Paths = std::vector<std::string>>
    requires std::constructible_from<chunks, const Paths&, chunk_options>
  explicit lines(const Paths& paths, const chunk_options& how = {}) : lines{chunks{paths, how}} {}

private:
  explicit lines(const chunks& input);
};

} // namespace troupe
