#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace troupe::app {

/// How a flag or an argument is spelled and explained.
struct flag {
  /// "--top", "-j,--workers", or "FILE" for a positional argument.
  std::string names;
  /// What stands for the value in the help, such as "N".
  std::string value;
  std::string help;
  bool required = false;
};

/// Where a command declares its flags. Targets keep their value unless the flag is given.
class flags {
public:
  virtual ~flags() = default;

  /// A flag without a value.
  virtual void toggle(const std::string& names, const std::string& help, bool& target) = 0;

  /// Calls `take` with the value. It throws `usage_error` to refuse one.
  virtual void custom(const flag& about, std::function<void(const std::string&)> take) = 0;

  /// Any number of positional arguments, or a flag that repeats and takes lists such as `a,b`.
  virtual void list(const flag& about, std::vector<std::string>& target) = 0;

  void text(const flag& about, std::string& target);

  /// One of `allowed`, in any letter case.
  void choice(const flag& about, std::string& target, std::vector<std::string> allowed);

  /// A whole number from `min` to `max`, as `parse_count` reads it.
  void count(const flag& about, std::int64_t& target, std::int64_t min = 0,
             std::int64_t max = std::numeric_limits<std::int64_t>::max());
};

/// Reads 1500, 1_500, 1.5e3, 1.5k, 10M, 500MB or 2GiB. Throws `usage_error` on anything else.
[[nodiscard]] std::int64_t parse_count(std::string_view text);

} // namespace troupe::app
