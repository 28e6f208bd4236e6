#include "file.hpp"

#include "memory.hpp"

#include <troupe/chunk.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace troupe::detail {

void throw_system_failure(const std::string& name) {
  const auto cause = std::generic_category().message(errno);
  throw input_error{name + ": " + cause};
}

std::string name_of(const std::string& path) {
  return path == "-" ? "(standard input)" : path;
}

bool has_size(const struct stat& status) {
  return S_ISREG(status.st_mode) && status.st_blocks > 0 && status.st_size > 0;
}

descriptor::descriptor(int number, const std::string& name) : number_{number} {
  if (number < 0) {
    throw_system_failure(name);
  }
}

descriptor::descriptor(const std::string& path)
    : descriptor{path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                             : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK),
                 name_of(path)} {}

descriptor::~descriptor() {
  close(number_);
}

file::file(std::string path, std::string name, std::int64_t size, bool keep_open)
    : path_{std::move(path)}, name_{std::move(name)}, size_{size} {
  if (keep_open) {
    kept_ = open();
  }
}

std::shared_ptr<const descriptor> file::open() const {
  return kept_ ? kept_ : std::make_shared<descriptor>(path_);
}

void file::read(std::int64_t offset, std::int64_t size, char* into) const {
  const auto opened = open();
  for (std::int64_t done = 0; done < size;) {
    const auto count =
        pread(opened->get(), into + done, static_cast<std::size_t>(size - done), offset + done);
    if (count > 0) {
      done += count;
    } else if (count == 0) {
      throw_shrunk();
    } else if (errno != EINTR) {
      throw_system_failure(name_);
    }
  }
}

void file::expect_size(std::int64_t end) const {
  struct stat status{};
  if (fstat(open()->get(), &status) != 0) {
    throw_system_failure(name_);
  }
  if (status.st_size < end) {
    throw_shrunk();
  }
}

std::int64_t file::line_at(std::int64_t offset, char line_end) const {
  constexpr std::int64_t step = 256 << 10;
  const auto bytes = allocate_text(step);
  const std::lock_guard lock{counting_};
  if (offset < known_offset_ / 2) {
    known_offset_ = 0;
    known_line_ = 1;
  }
  std::int64_t between = 0;
  const auto [first, last] = std::minmax(offset, known_offset_);
  for (auto at = first; at < last; at += step) {
    const auto size = std::min(step, last - at);
    read(at, size, bytes.get());
    between += count_byte({bytes.get(), static_cast<std::size_t>(size)}, line_end);
  }
  known_line_ += offset < known_offset_ ? -between : between;
  known_offset_ = offset;
  return known_line_;
}

void file::note_line(std::int64_t offset, std::int64_t line) const {
  const std::lock_guard lock{counting_};
  known_offset_ = offset;
  known_line_ = line;
}

void file::throw_shrunk() const {
  throw input_error{name_ + ": the file shrank while it was being read"};
}

} // namespace troupe::detail
