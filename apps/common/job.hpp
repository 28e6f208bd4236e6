#pragma once

#include "common/flags.hpp"

#include <troupe/options.hpp>

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace troupe::app {

/// What every app's job has in common: `--workers`, `--stats`, `--quiet`, the progress bar and
/// Ctrl-C.
class job {
public:
  /// Something that the job got through, such as 1000 "rows".
  struct amount {
    std::int64_t count;
    std::string_view unit;
  };

  job() = default;
  job(const job&) = delete;
  job& operator=(const job&) = delete;

  /// Takes the progress bar down.
  ~job();

  void declare(flags& to);

  /// Starts the clock, and gives the options for the job's call. They refer to this object.
  /// The progress bar counts items as `unit` ("names"), or shows only a share if that is empty.
  /// `total` stands in where the input does not know its size.
  [[nodiscard]] troupe::options start(std::string unit = {},
                                      std::optional<std::int64_t> total = {});

  /// Call it when the work is done: takes the bar down and prints the `--stats`, with the rate of
  /// each amount. Throws `troupe::cancelled` after Ctrl-C, which may have cut a piped input short.
  void finish(std::initializer_list<amount> amounts = {}) const;

  /// `lines` gives more lines for `--stats`.
  void add_stats(std::function<std::string()> lines) { more_stats_ = std::move(lines); }

  /// Prints a remark on standard error, unless `--quiet`.
  void note(std::string_view message) const;

  /// The value of `--workers`, if it was given.
  [[nodiscard]] std::optional<std::int64_t> workers() const;
  [[nodiscard]] bool is_quiet() const { return quiet_; }

private:
  [[nodiscard]] std::chrono::duration<double> taken() const;

  std::int64_t workers_ = 0;
  bool stats_ = false;
  bool quiet_ = false;
  std::chrono::steady_clock::time_point started_;
  troupe::report report_;
  std::function<std::string()> more_stats_;
};

} // namespace troupe::app
