#pragma once

#include "brc/rows/number.hpp"

#include <cstdint>
#include <string>

namespace troupe::app::brc {

/// How an input is written. It is settled once, so that no result depends on where chunks end.
struct layout {
  /// '\n', which a '\r' may precede, or '\r'.
  char line_end = '\n';
  char delimiter = ';';
  number_style numbers{};
  /// How many fields a row has. Empty ones may follow.
  int columns = 2;
  int key_column = 0;
  int value_column = 1;
  /// The user chose the columns.
  bool picked = false;
  /// Most rows start with '#', so that it marks no row as left out.
  bool hash_is_text = false;
  /// Where the rows start, in bytes.
  std::int64_t data_offset = 0;
  /// The header line, which comes again in files that were joined.
  std::string header{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(line_end, delimiter, numbers.mark, numbers.certain, columns, key_column, value_column,
            picked, hash_is_text, data_offset, header);
  }
};

} // namespace troupe::app::brc
