#pragma once

// The sentences of a reply, as opposed to its fields.

#include "whois/query.hpp"
#include "whois/replies/rules.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace troupe::app::whois {

/// `bytes` as UTF-8. Replies name no charset, and those that are not UTF-8 are mostly ISO-8859-1.
[[nodiscard]] std::string reply_text(std::string_view bytes);

[[nodiscard]] std::vector<std::string_view> lines_of(std::string_view text);

/// A registry's text as one line of bounded length, with no control characters.
[[nodiscard]] std::string tidy(std::string_view text);

/// Whether `text` is `domain`, in any letter case, in ASCII or Unicode.
[[nodiscard]] bool is_same_domain(std::string_view text, std::string_view domain);

/// The strongest sign in a text, and the statement that gave it.
struct reading {
  sign says = sign::none;
  std::string statement{};
};

/// `where` is the setting of the statements that are not in a legal notice.
[[nodiscard]] reading read_prose(std::string_view text, std::string_view domain,
                                 setting where = setting::alone);

/// What `read` amounts to in a reply that holds no record.
[[nodiscard]] answer answer_from(const reading& read);

} // namespace troupe::app::whois
