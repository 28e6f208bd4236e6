#include "common/output.hpp"

#include "common/console.hpp"
#include "common/text.hpp"

#include <troupe/errors.hpp>
#include <troupe/interrupt.hpp>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace troupe::app {

namespace {

constexpr std::size_t stream_piece = std::size_t{64} << 10;

/// A file written in such pieces is cached in huge pages, which are quick to write and to map.
constexpr std::size_t file_piece = std::size_t{2} << 20;

} // namespace

output::output(const std::string& path)
    : name_{path == "-" ? "standard output" : path},
      descriptor_{path == "-" ? STDOUT_FILENO
                              : open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)},
      owned_{path != "-"} {
  if (descriptor_ < 0) {
    fail();
  }
  terminal_ = isatty(descriptor_) != 0;
  struct stat about{};
  piece_size_ =
      fstat(descriptor_, &about) == 0 && S_ISREG(about.st_mode) ? file_piece : stream_piece;
  unfinished_file_ = owned_ && lstat(path.c_str(), &about) == 0 && S_ISREG(about.st_mode);
}

output::~output() {
  if (owned_) {
    close(descriptor_);
  }
  if (unfinished_file_) {
    unlink(name_.c_str());
  }
}

void output::write(std::string_view text) {
  while (!terminal_ && buffer_.size() + text.size() > piece_size_) {
    const auto room = piece_size_ - buffer_.size();
    if (buffer_.empty()) {
      send(text.substr(0, room));
    } else {
      buffer_ += text.substr(0, room);
      flush();
    }
    text.remove_prefix(room);
  }
  buffer_ += text;
  if (buffer_.size() >= piece_size_) {
    flush();
  }
}

void output::write_text(std::string_view text) {
  if (terminal_) {
    write(terminal_text(text));
  } else {
    write(text);
  }
}

void output::flush() {
  if (terminal_) {
    above_status([this] { send(buffer_); });
  } else {
    send(buffer_);
  }
  buffer_.clear();
}

void output::finish() {
  flush();
  if (std::exchange(owned_, false) && close(descriptor_) != 0) {
    fail();
  }
  unfinished_file_ = false;
}

void output::send(std::string_view text) const {
  while (!text.empty()) {
    wait_for_room();
    const auto written = ::write(descriptor_, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EPIPE) {
      throw closed_pipe{};
    } else if (errno != EINTR && errno != EAGAIN) {
      fail();
    }
  }
}

void output::wait_for_room() const {
  pollfd request{.fd = descriptor_, .events = POLLOUT, .revents = 0};
  while (poll(&request, 1, 100) <= 0) {
    if (on_interrupt().stop_requested()) {
      throw cancelled{};
    }
  }
}

void output::fail() const {
  throw std::system_error{errno, std::generic_category(), "cannot write " + name_};
}

} // namespace troupe::app
