#pragma once

namespace troupe {

/// The library's version, such as "0.1.0".
[[nodiscard]] const char* version() noexcept;

} // namespace troupe
