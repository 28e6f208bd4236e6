#pragma once

#include <exception>
#include <string>
#include <string_view>

namespace troupe::app {

/// The reader of the output has left. Ends the process quietly.
class closed_pipe : public std::exception {
public:
  [[nodiscard]] const char* what() const noexcept override { return "the output was closed"; }
};

/// Buffered output in which every write is checked. A failed write throws `std::system_error`, or
/// `closed_pipe`; after Ctrl-C, one that would wait throws `troupe::cancelled`.
class output {
public:
  /// Writes to the file at `path`, or to standard output for "-".
  explicit output(const std::string& path = "-");

  /// Drops what is buffered, and removes a file that was not finished.
  ~output();

  output(const output&) = delete;
  output& operator=(const output&) = delete;

  void write(std::string_view text);

  /// Writes users' text, escaped if the output is a terminal.
  void write_text(std::string_view text);

  /// Hands over what is buffered. On a terminal it appears above the progress bar.
  void flush();

  /// Flushes and closes. The output is complete only once this has returned.
  void finish();

  [[nodiscard]] bool is_terminal() const { return terminal_; }

private:
  void send(std::string_view text) const;
  void wait_for_room() const;
  [[noreturn]] void fail() const;

  std::string name_;
  std::string buffer_;
  std::size_t piece_size_;
  int descriptor_;
  bool owned_;
  bool terminal_;
  bool unfinished_file_ = false;
};

} // namespace troupe::app
