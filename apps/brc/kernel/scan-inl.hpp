// The loop over the stages. Included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace troupe::app::brc::HWY_NAMESPACE {

/// The line that holds the byte at `place`, which is neither the first nor the last line.
inline std::string_view line_around(std::string_view text, std::size_t place) {
  const auto start = text.rfind('\n', place - 1) + 1;
  return text.substr(start, text.find('\n', place) - start);
}

inline void scan(std::string_view text, const layout& format, station_table& table,
                 const line_handler& other) {
  // Loads reach a little before and after a row, so the first and last rows are not for vectors.
  constexpr std::size_t margin = stride + short_size;
  const auto first_end = text.find('\n', short_size);
  if (first_end == std::string_view::npos || first_end + margin >= text.size()) {
    other(text);
    return;
  }
  other(text.substr(0, first_end));
  const auto first = static_cast<std::uint32_t>(first_end + 1);
  cursor at{reinterpret_cast<const std::uint8_t*>(text.data()), first, first,
            static_cast<std::uint32_t>(text.size() - margin)};

  const bool marks_differ = format.numbers.mark != format.delimiter;
  const punctuation signs{static_cast<std::uint8_t>(format.delimiter),
                          static_cast<std::uint8_t>(marks_differ ? format.numbers.mark : '\n')};
  const bool pairs = format.columns == 2 && format.key_column == 0;
  column_finder columns{format};
  block work{};
  table.reserve(1);
  while (at.next <= at.last) {
    if (pairs) {
      find_pairs(at, work);
    } else {
      columns.find(at, work);
    }
    read_numbers(work, signs);
    if (pairs) {
      measure_names(work);
    }
    sort_out(work);
    work.odd_count = work.wide.count = 0;
    add_short_rows(work, at.text, table);
    if (work.rest.count > 0) {
      add_long_rows(work, at.text, table);
      add_wide_rows(work, at.text, format, pairs, table);
    }
    for (const auto place : std::span{work.odd, work.odd_count}) {
      other(line_around(text, place));
    }
  }
  other(text.substr(at.row));
}

} // namespace troupe::app::brc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
