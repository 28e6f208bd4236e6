#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace troupe::app::whois {

enum class verdict : std::uint8_t { available, registered, reserved, invalid, unknown };

/// The verdicts as users read them, in the order of the enumeration.
inline constexpr std::array<std::string_view, 5> verdict_names{"available", "registered",
                                                               "reserved", "invalid", "unknown"};

[[nodiscard]] constexpr std::string_view name_of(verdict of) {
  return verdict_names.at(static_cast<std::size_t>(of));
}

[[nodiscard]] constexpr std::optional<verdict> verdict_named(std::string_view name) {
  for (std::size_t i = 0; i < verdict_names.size(); ++i) {
    if (verdict_names[i] == name) {
      return static_cast<verdict>(i);
    }
  }
  return std::nullopt;
}

/// What is known of one domain. Text that the registry did not give is empty.
struct finding {
  verdict status = verdict::unknown;
  std::string registrant{};
  std::string registrar{};
  /// YYYY-MM-DD.
  std::string expires{};
  std::string reason{};

  bool operator==(const finding&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(status, registrant, registrar, expires, reason);
  }
};

} // namespace troupe::app::whois
