#pragma once

#include "common/output.hpp"
#include "wordcount/count.hpp"

namespace troupe::app::wordcount {

enum class format { tsv, csv, json };

/// Prints the `top` most frequent words: by count, then by bytes.
void print_counts(const word_counts& counts, std::size_t top, format shape, output& out,
                  const options& how);

} // namespace troupe::app::wordcount
