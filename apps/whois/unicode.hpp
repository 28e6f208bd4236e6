#pragma once

// The conversions of text that ICU does for us.

#include <optional>
#include <string>
#include <string_view>

namespace troupe::app::whois {

struct decoded {
  /// UTF-8, up to the first bytes that the encoding does not allow.
  std::string text;
  bool complete = false;
};

/// Converts `bytes` to UTF-8. Returns nothing if there is no encoding of that name.
[[nodiscard]] std::optional<decoded> decode(std::string_view bytes, const std::string& encoding);

/// `text` in NFKC, which makes full-width letters, punctuation and spaces ordinary.
[[nodiscard]] std::string normalized(std::string_view text);

/// `text` without spaces of any script, or invisible characters, at either end.
[[nodiscard]] std::string_view without_spaces_around(std::string_view text);

/// The lower-case ASCII form of a host name (UTS 46), if IDNA allows the name.
[[nodiscard]] std::optional<std::string> to_ascii(std::string_view host);

/// The form of an ASCII host name that people read.
[[nodiscard]] std::string to_unicode(std::string_view host);

[[nodiscard]] bool is_ascii(std::string_view text);

} // namespace troupe::app::whois
