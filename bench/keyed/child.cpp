#include "keyed/child.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <stdexcept>
#include <utility>

namespace bench {

child::child(const std::string& command) {
  std::array<int, 2> in{};
  std::array<int, 2> out{};
  if (pipe2(in.data(), O_CLOEXEC) != 0 || pipe2(out.data(), O_CLOEXEC) != 0 || (id_ = fork()) < 0) {
    throw std::runtime_error{"cannot start " + command};
  }
  if (id_ == 0) {
    dup2(in[0], STDIN_FILENO);
    dup2(out[1], STDOUT_FILENO);
    execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
    _exit(127);
  }
  close(in[0]);
  close(out[1]);
  in_ = fdopen(in[1], "w");
  out_ = fdopen(out[0], "r");
}

child::~child() {
  std::fclose(in_);
  std::fclose(out_);
  if (id_ != 0) {
    waitpid(id_, nullptr, 0);
  }
}

std::string child::ask(const std::string& line) {
  std::fprintf(in_, "%s\n", line.c_str());
  std::fflush(in_);
  std::array<char, 256> answer{};
  if (std::fgets(answer.data(), answer.size(), out_) == nullptr) {
    throw std::runtime_error{"no answer to " + line};
  }
  return answer.data();
}

double child::finish() {
  int status = 0;
  rusage used{};
  if (wait4(std::exchange(id_, 0), &status, 0, &used) < 0 || status != 0) {
    throw std::runtime_error{"a command failed"};
  }
  return static_cast<double>(used.ru_maxrss) / 1024;
}

bool has_duckdb() {
  static const bool found = std::system("command -v duckdb >/dev/null") == 0;
  return found;
}

} // namespace bench
