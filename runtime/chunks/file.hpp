#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>

namespace troupe::detail {

/// Throws `input_error` with `name` and the text for `errno`.
[[noreturn]] void throw_system_failure(const std::string& name);

/// What messages call the input at `path`.
std::string name_of(const std::string& path);

/// Whether an input has a size to go by. Files that the kernel makes up have no blocks.
bool has_size(const struct stat& status);

/// Owns a file descriptor.
class descriptor {
public:
  /// Takes the result of a system call, and throws for `name` if that failed.
  descriptor(int number, const std::string& name);

  /// Opens a path, or "-", for reading. Does not wait for a named pipe's writer.
  explicit descriptor(const std::string& path);
  ~descriptor();

  descriptor(const descriptor&) = delete;
  descriptor& operator=(const descriptor&) = delete;

  [[nodiscard]] int get() const { return number_; }

private:
  int number_;
};

/// A regular file that many threads read at once, as it was when its size was taken.
class file {
public:
  /// Unless `keep_open`, each use opens it anew: a job may hold more files than a process can open.
  file(std::string path, std::string name, std::int64_t size, bool keep_open);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] std::shared_ptr<const descriptor> open() const;

  /// Reads exactly `size` bytes.
  void read(std::int64_t offset, std::int64_t size, char* into) const;

  /// Throws unless the file still reaches `end`.
  void expect_size(std::int64_t end) const;

  /// The line that holds byte `offset`, counted from the place last asked about or noted.
  [[nodiscard]] std::int64_t line_at(std::int64_t offset, char line_end) const;
  void note_line(std::int64_t offset, std::int64_t line) const;

private:
  [[noreturn]] void throw_shrunk() const;

  std::string path_;
  std::string name_;
  std::int64_t size_;
  std::shared_ptr<const descriptor> kept_;
  mutable std::mutex counting_;
  mutable std::int64_t known_offset_ = 0;
  mutable std::int64_t known_line_ = 1;
};

} // namespace troupe::detail
