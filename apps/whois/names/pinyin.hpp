#pragma once

#include <string>
#include <string_view>

namespace troupe::app::whois {

/// `word` with its Chinese characters, simplified or traditional, as pinyin without tones or
/// spaces: 银行 is yinhang, 绿色 is lvse. The rest stays. Loads the dictionary when first needed.
[[nodiscard]] std::string to_pinyin(std::string_view word);

} // namespace troupe::app::whois
