#pragma once

// Words as runs of bytes between ASCII white space.

#include <array>
#include <cstdint>
#include <string_view>

namespace troupe::app::wordcount {

/// How many bytes `find_edges` looks at in one call.
inline constexpr std::size_t edge_window = 2048;

/// Writes the offsets at which a word starts or ends, in the window that starts at `from`, and
/// returns their number. The end of `text` counts as white space. `edges` has room for a window.
std::size_t find_edges(std::string_view text, std::size_t from, std::uint32_t* edges);

/// Calls `visit` with each word of `text`, which is under 4 GiB.
template <class Visit>
void for_each_word(std::string_view text, Visit&& visit) {
  std::array<std::uint32_t, edge_window + 1> edges;
  std::size_t count = 0;
  for (std::size_t from = 0; from <= text.size(); from += edge_window) {
    count += find_edges(text, from, &edges[count]);
    for (std::size_t i = 1; i < count; i += 2) {
      visit(std::string_view{text.data() + edges[i - 1], edges[i] - edges[i - 1]});
    }
    if (count % 2 != 0) {
      edges[0] = edges[count - 1]; // The start of a word that ends in a later window.
    }
    count %= 2;
  }
}

} // namespace troupe::app::wordcount
