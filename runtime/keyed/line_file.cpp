#include <troupe/detail/flow/line_file.hpp>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <charconv>
#include <chrono>
#include <filesystem>
#include <system_error>

namespace troupe::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t buffer_bytes = 256 << 10;
/// How long a wait goes without a look at the stop.
constexpr int patience_ms = 20;

template <class Number>
void append_shortest(std::vector<char>& text, Number number) {
  std::array<char, 48> digits;
  text.insert(text.end(), digits.begin(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

/// A name beside `target` that no other writer picks.
std::string draft_name(const fs::path& target) {
  static std::atomic<std::int64_t> next{
      std::chrono::steady_clock::now().time_since_epoch().count()};
  return target.parent_path() /
         (".troupe-" + std::to_string(getpid()) + '-' + std::to_string(++next));
}

std::string name_of_open_file(int descriptor) {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

/// Neither this nor a write to the result waits.
int open_direct(const std::string& path) {
  return open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

/// A pipe or a terminal is opened anew, since a copy would share its mode with other programs.
int open_standard_output() {
  struct stat status{};
  const bool may_stall =
      fstat(STDOUT_FILENO, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode));
  const int own = may_stall ? open_direct(name_of_open_file(STDOUT_FILENO)) : -1;
  return own >= 0 ? own : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
}

} // namespace

void append_number(std::vector<char>& text, long long number) {
  append_shortest(text, number);
}
void append_number(std::vector<char>& text, unsigned long long number) {
  append_shortest(text, number);
}
void append_number(std::vector<char>& text, float number) {
  append_shortest(text, number);
}
void append_number(std::vector<char>& text, double number) {
  append_shortest(text, number);
}
void append_number(std::vector<char>& text, long double number) {
  append_shortest(text, number);
}

whole_file::whole_file(std::string path) : path_{std::move(path)} {
  struct stat old{};
  const bool exists = stat(path_.c_str(), &old) == 0;
  if (path_ == "-" || path_ == "/dev/stdout") {
    descriptor_ = open_standard_output();
  } else if (exists &&
             (!S_ISREG(old.st_mode) || path_.starts_with("/dev/fd/") || path_ == "/dev/stderr")) {
    descriptor_ = open_direct(path_);
    if (descriptor_ < 0 && errno == ENXIO && S_ISFIFO(old.st_mode)) {
      return; // It has no reader yet.
    }
  } else {
    check(exists ? access(path_.c_str(), W_OK) == 0 : errno == ENOENT && !path_.empty());
    target_ = exists ? fs::canonical(path_) : fs::absolute(path_);
    create_draft();
    if (exists) {
      fchmod(descriptor_, old.st_mode & 0777);
    }
  }
  check(descriptor_ >= 0);
}

/// A file without a name is gone even if the process is killed. Not every file system has them.
void whole_file::create_draft() {
  descriptor_ =
      open(fs::path{target_}.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor_ >= 0 && access(name_of_open_file(descriptor_).c_str(), F_OK) != 0) {
    close(std::exchange(descriptor_, -1));
  }
  if (descriptor_ < 0) {
    draft_ = draft_name(target_);
    descriptor_ = open(draft_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
  }
  check(descriptor_ >= 0);
}

whole_file::~whole_file() {
  if (descriptor_ >= 0) {
    close(descriptor_);
  }
  if (!draft_.empty()) {
    unlink(draft_.c_str());
  }
}

void whole_file::await_reader(const std::stop_token& stop) {
  while (descriptor_ < 0 && !stop.stop_requested()) {
    poll(nullptr, 0, patience_ms);
    descriptor_ = open_direct(path_);
    check(descriptor_ >= 0 || errno == ENXIO);
  }
}

bool whole_file::write(std::span<const char> text, const std::stop_token& stop) {
  buffer_.append(text.data(), text.size());
  return (!target_.empty() && buffer_.size() < buffer_bytes) || flush(stop);
}

bool whole_file::flush(const std::stop_token& stop) {
  for (std::string_view rest = buffer_; !rest.empty();) {
    if (const ssize_t written = ::write(descriptor_, rest.data(), rest.size()); written >= 0) {
      rest.remove_prefix(static_cast<std::size_t>(written));
    } else if (check(errno == EAGAIN || errno == EINTR); stop.stop_requested()) {
      return false;
    } else {
      pollfd room{.fd = descriptor_, .events = POLLOUT, .revents = 0};
      poll(&room, 1, patience_ms);
    }
  }
  buffer_.clear();
  return true;
}

void whole_file::commit() {
  if (target_.empty()) {
    return;
  }
  flush({});
  check(fdatasync(descriptor_) == 0);
  if (draft_.empty()) {
    draft_ = draft_name(target_);
    check(linkat(AT_FDCWD, name_of_open_file(descriptor_).c_str(), AT_FDCWD, draft_.c_str(),
                 AT_SYMLINK_FOLLOW) == 0);
  }
  check(close(std::exchange(descriptor_, -1)) == 0);
  check(rename(draft_.c_str(), target_.c_str()) == 0);
  draft_.clear();
}

void whole_file::check(bool succeeded) const {
  if (const int cause = errno; !succeeded) {
    throw std::system_error{cause, std::generic_category(), "cannot write " + path_};
  }
}

} // namespace troupe::detail
