#include "common/console.hpp"

#include "common/text.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string>

namespace troupe::app {

namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

std::mutex console;
std::string status;

void put(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

} // namespace

void say(std::string_view message) {
  print_to_stderr("troupe: " + terminal_text(message) + '\n');
}

void print_to_stderr(std::string_view text) {
  above_status([text] { put(text); });
}

void show_status(std::string_view text) {
  const std::lock_guard lock{console};
  if (status.empty() && text.empty()) {
    return;
  }
  status = text.substr(0, terminal_width() - 1);
  put(std::string{erase_line} + status);
}

void above_status(const std::function<void()>& print) {
  const std::lock_guard lock{console};
  if (!status.empty()) {
    put(erase_line);
  }
  print();
  put(status);
}

bool is_capable_terminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return isatty(descriptor) != 0 && (kind == nullptr || std::string_view{kind} != "dumb");
}

} // namespace troupe::app
