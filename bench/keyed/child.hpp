#pragma once

#include <sys/types.h>

#include <cstdio>
#include <string>

namespace bench {

/// A shell command with pipes on its input and output.
class child {
public:
  explicit child(const std::string& command);
  child(const child&) = delete;
  ~child();

  /// Sends a line, and returns the next line of output.
  std::string ask(const std::string& line);
  /// Waits for the end, and returns the peak memory in MiB. Throws if the command failed.
  double finish();

private:
  pid_t id_ = 0;
  std::FILE* in_ = nullptr;
  std::FILE* out_ = nullptr;
};

[[nodiscard]] bool has_duckdb();

} // namespace bench
