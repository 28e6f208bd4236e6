#pragma once

#include <string>
#include <string_view>

namespace troupe::app::whois {

/// The date in `text` as YYYY-MM-DD, or nothing. Numbers alone are read as year, month, day or as
/// day, month, year: registries do not write the month first.
[[nodiscard]] std::string iso_date(std::string_view text);

} // namespace troupe::app::whois
