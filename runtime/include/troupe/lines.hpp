#pragma once

#include <troupe/detail/flow/line_runs.hpp>
#include <troupe/flow.hpp>

namespace troupe {

/// A chunk's text without the byte order mark that its input may start with. Throws `input_error`
/// if that says UTF-16.
[[nodiscard]] std::string_view plain_text(const chunk& piece);

/// What `lines` returns: both a flow and an input range.
template <class Range>
class line_flow : public Range, public flow<local, detail::source_node<local, Range>> {
  using source = detail::source_node<local, Range>;

public:
  explicit line_flow(const chunks& input)
      : Range{input},
        flow<local, source>{std::make_shared<source>("lines", local{}, Range{input})} {}
};

/// The lines of files, pipes or standard input ("-"), as `std::string`s without their LF or CRLF.
/// A byte order mark is dropped, the last line needs no line end, and a line may have any length.
/// Takes a path or a range of paths, as `chunks` does. Flows, `map_reduce` and `map_combine` read
/// the result in parallel. Failures throw `input_error`.
template <class Paths = std::vector<std::string>, class Range = detail::line_range>
  requires std::constructible_from<chunks, const Paths&, chunk_options>
[[nodiscard]] line_flow<Range> lines(const Paths& paths, const chunk_options& how = {}) {
  return line_flow<Range>{chunks{paths, how}};
}

} // namespace troupe
