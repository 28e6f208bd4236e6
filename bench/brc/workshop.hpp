#pragma once

#include "support/race.hpp"

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace bench {

/// `text` as one word for the shell.
std::string shell_word(std::string_view text);

/// A temporary folder, under TMPDIR, for input files and for what commands print.
class workshop {
public:
  workshop();
  ~workshop();
  workshop(const workshop&) = delete;
  workshop& operator=(const workshop&) = delete;

  /// The troupe command, for the shell.
  static std::string troupe();

  /// Runs `troupe gen brc`, and returns the file's path. It replaces the last such file.
  std::string generate(std::int64_t rows, const std::string& stations);

  /// Appends what stands for one row of a generated file.
  using rewriter =
      std::function<void(std::string& to, std::string_view name, std::string_view value)>;

  /// Writes the last generated file in another form. It replaces the last such file.
  std::string rewrite(std::string_view header, const rewriter& row);

  std::string write(const std::string& name, std::string_view text);

  /// A shell command as a contender. It throws if the command fails.
  contender command(const std::string& name, const std::string& line);

  /// What the contender of that name printed last.
  [[nodiscard]] std::string output_of(const std::string& name) const;

private:
  std::string folder_;
};

} // namespace bench
