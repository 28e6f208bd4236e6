#pragma once

// Users' text, checked and escaped for each place that it is written to.

#include <string>
#include <string_view>

namespace troupe::app {

[[nodiscard]] bool is_utf8(std::string_view text);

/// `text` without the UTF-8 byte order mark that it may start with.
[[nodiscard]] std::string_view without_byte_order_mark(std::string_view text);

/// `text` without ASCII white space at either end.
[[nodiscard]] std::string_view trimmed(std::string_view text);

[[nodiscard]] std::string ascii_lower(std::string_view text);

/// `text` with `\xNN` for each byte of a control character, a direction override or broken UTF-8.
[[nodiscard]] std::string terminal_text(std::string_view text);

/// The start of `text` in double quotes, for a message.
[[nodiscard]] std::string quoted_excerpt(std::string_view text);

/// Appends `text` as a JSON string, quotes included. Broken UTF-8 becomes U+FFFD.
void append_json(std::string& to, std::string_view text);

/// Appends `text` as one field of a comma-separated row, quoted where needed.
/// What a spreadsheet would run as a formula gets an apostrophe in front.
void append_csv(std::string& to, std::string_view text);

} // namespace troupe::app
