#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace troupe::test {

/// What a process left behind.
struct outcome {
  /// The exit code, or minus the signal that killed it.
  int status = 0;
  std::string out;
  std::string err;
};

/// How to start a process.
struct launch {
  /// The troupe command unless set. Looked up on the PATH.
  std::string program{};
  /// "NAME=value" entries, added to the test's own environment.
  std::vector<std::string> environment{};
  std::string folder{};
  /// A file for standard output, such as /dev/full, in place of a pipe.
  std::string output_file{};
  /// Standard output and standard error are one terminal, whose text arrives in `out`.
  bool terminal = false;
};

/// The path of the troupe command.
std::string command_path();

/// A running program with pipes on its three streams. Each wait throws after a minute.
/// The program is killed at the end of the scope, or when the thread that started it ends.
class process {
public:
  explicit process(const std::vector<std::string>& arguments, const launch& how = {});
  ~process();

  process(const process&) = delete;
  process& operator=(const process&) = delete;

  /// Writes to its standard input, and returns when all is taken or the program has closed it.
  void write(std::string_view text);
  void close_input();

  /// Closes the reading end of its standard output, as `head` does.
  void close_output();

  /// Waits until standard output, or standard error, holds `text`, and returns all of it so far.
  const std::string& await_out(std::string_view text);
  const std::string& await_err(std::string_view text);

  void signal(int number) const;
  [[nodiscard]] pid_t id() const { return id_; }

  /// Waits for the program to end. Its input stays as it is.
  outcome wait();

private:
  /// Moves bytes until `done`. Returns false if the streams end first.
  bool pump(const std::function<bool()>& done);
  const std::string& await(const std::string& stream, std::string_view text);

  pid_t id_ = -1;
  int in_ = -1;
  int out_ = -1;
  int err_ = -1;
  std::string_view unsent_;
  outcome result_;
};

/// Runs the command to its end, with `input` on a pipe.
outcome run(const std::vector<std::string>& arguments, std::string_view input = {},
            const launch& how = {});

} // namespace troupe::test
