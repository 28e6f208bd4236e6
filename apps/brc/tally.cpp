#include "brc/tally.hpp"

#include "brc/rows/row_parser.hpp"

#include <algorithm>

namespace troupe::app::brc {

namespace {

/// Adds lines to a tally through the general parser.
class line_reader {
public:
  line_reader(tally& into, std::string_view text, std::int64_t offset, const layout& format)
      : into_{into}, text_{text}, offset_{offset}, parser_{format}, has_notes_{format.columns > 2} {
  }

  void read(std::string_view lines) {
    while (!lines.empty()) {
      const auto line = first_line(lines);
      read_line(line);
      lines.remove_prefix(std::min(line.size() + 1, lines.size()));
    }
  }

private:
  void read_line(std::string_view line) {
    auto row = parser_.parse(line);
    if (row.kind == verdict::row) {
      slot* known = into_.stations.find(row.spelling);
      row.kind = known != nullptr ? verdict::row : check_name(row.spelling);
      if (row.kind == verdict::row) {
        into_.stations.add(known != nullptr ? *known : into_.stations.insert(row.spelling),
                           row.value);
        return;
      }
    }
    if (row.kind == verdict::nothing || parser_.is_remark(line, row.kind)) {
      return;
    }
    ++into_.bad.count;
    // If a quoted note goes on in the next lines, those may read as rows and are none.
    const bool skippable = row.kind != verdict::open_quote || !has_notes_;
    const auto offset = offset_ + (line.data() - text_.data());
    if (into_.bad.would_keep(offset) || !skippable) {
      const bad_lines::line bad{
          .offset = offset, .cause = parser_.explain(line, row), .skippable = skippable};
      into_.bad.keep(bad);
      if (!skippable && (!into_.grave || offset < into_.grave->offset)) {
        into_.grave = bad;
      }
    }
  }

  tally& into_;
  std::string_view text_;
  std::int64_t offset_;
  row_parser parser_;
  bool has_notes_;
};

} // namespace

void bad_lines::keep(line bad) {
  const auto place = std::ranges::upper_bound(first, bad.offset, {}, &line::offset);
  first.insert(place, std::move(bad));
  first.resize(std::min(first.size(), most_kept));
}

void tally::add(std::string_view text, std::int64_t offset, const layout& format) {
  bytes += std::ssize(text);
  grave.reset();
  const auto skipped = std::clamp(format.data_offset - offset, std::int64_t{0}, std::ssize(text));
  text.remove_prefix(static_cast<std::size_t>(skipped));
  std::string copy;
  if (format.line_end == '\r') { // The kernel knows only line feeds.
    copy = text;
    for (char& c : copy) {
      c = c == '\r' ? '\n' : c;
    }
    text = copy;
  }
  if (constexpr std::int64_t long_job = 64 << 20; bytes > long_job) {
    stations.reserve(4096); // Now a sparser table saves more in collisions than it costs to clear.
  }
  line_reader general{*this, text, offset + skipped, format};
  kernel_->scan(text, format, stations,
                [&general](std::string_view lines) { general.read(lines); });
}

void tally::absorb(tally&& other, const options& opts) {
  stations.absorb(std::move(other.stations), opts);
  bytes += other.bytes;
  bad.count += other.bad.count;
  for (auto& each : other.bad.first) {
    bad.keep(std::move(each));
  }
}

void add_chunk::operator()(tally& into, const chunk& piece) const {
  if (!skip_bad && into.bad.count > 0 && into.bad.first.front().offset < piece.offset()) {
    return;
  }
  piece.lend([&](std::string_view text) { into.add(text, piece.offset(), format); });
  if (skip_bad && into.grave) {
    throw input_error{piece.file() + ':' + std::to_string(piece.line_at(into.grave->offset)) +
                      ": " + into.grave->cause};
  }
  for (auto& each : into.bad.first) {
    if (each.number == 0 && !piece.rereadable()) {
      each.number = piece.line_at(each.offset);
    }
  }
  review(into);
}

void add_chunk::review(const tally& so_far) const {
  if (!skip_bad && so_far.bad.count > 0) {
    std::stop_source{enough}.request_stop();
  }
}

} // namespace troupe::app::brc
