#pragma once

#include "common/place.hpp"

#include <troupe/options.hpp>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace troupe::app::wordcount {

using word_counts = std::vector<std::pair<std::string, std::int64_t>>;

/// Counts the words of all `paths`, in no set order.
[[nodiscard]] word_counts count_words(place_flags& place, const std::vector<std::string>& paths,
                                      bool unicode, const options& how);

} // namespace troupe::app::wordcount
