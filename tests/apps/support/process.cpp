#include "apps/support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <stdexcept>
#include <system_error>

namespace troupe::test {

namespace {

int checked(int result) {
  if (result < 0) {
    throw std::system_error{errno, std::generic_category(), "cannot start a process"};
  }
  return result;
}

/// The reading end, then the writing end.
std::array<int, 2> open_stream(bool terminal = false) {
  std::array<int, 2> ends{};
  checked(terminal ? openpty(&ends[0], &ends[1], nullptr, nullptr, nullptr)
                   : pipe2(ends.data(), O_CLOEXEC));
  return ends;
}

void shut(int& descriptor) {
  if (descriptor >= 0) {
    close(descriptor);
    descriptor = -1;
  }
}

void drain(const pollfd& polled, int& descriptor, std::string& into) {
  if (polled.revents == 0) {
    return;
  }
  std::array<char, 65536> bytes;
  if (const auto count = read(descriptor, bytes.data(), bytes.size()); count > 0) {
    into.append(bytes.data(), static_cast<std::size_t>(count));
  } else {
    shut(descriptor);
  }
}

std::vector<char*> pointers(std::vector<std::string>& words) {
  std::vector<char*> all;
  for (auto& word : words) {
    all.push_back(word.data());
  }
  all.push_back(nullptr);
  return all;
}

std::vector<std::string> environment_with(std::vector<std::string> entries) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    entries.emplace_back(*entry); // Of two entries for a name, the first counts.
  }
  return entries;
}

} // namespace

std::string command_path() {
  return TROUPE_COMMAND;
}

process::process(const std::vector<std::string>& arguments, const launch& how) {
  std::signal(SIGPIPE, SIG_IGN);
  auto words = arguments;
  words.insert(words.begin(), how.program.empty() ? command_path() : how.program);
  auto entries = environment_with(how.environment);
  const auto argv = pointers(words);
  const auto envp = pointers(entries);
  const auto in = open_stream();
  const auto out = open_stream(how.terminal);
  const auto err = open_stream();
  id_ = checked(fork());
  if (id_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGPIPE, SIG_DFL);
    std::signal(SIGINT, SIG_DFL);
    dup2(in[0], STDIN_FILENO);
    dup2(how.output_file.empty() ? out[1] : creat(how.output_file.c_str(), 0666), STDOUT_FILENO);
    dup2(how.terminal ? out[1] : err[1], STDERR_FILENO);
    if (how.folder.empty() || chdir(how.folder.c_str()) == 0) {
      execvpe(argv[0], argv.data(), envp.data());
    }
    _exit(127);
  }
  for (const int theirs : {in[0], out[1], err[1]}) {
    close(theirs);
  }
  in_ = in[1];
  out_ = out[0];
  err_ = err[0];
  fcntl(in_, F_SETFL, O_NONBLOCK);
}

process::~process() {
  if (id_ > 0) {
    signal(SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  shut(in_);
  shut(out_);
  shut(err_);
}

void process::write(std::string_view text) {
  unsent_ = text;
  pump([this] { return unsent_.empty() || in_ < 0; });
  unsent_ = {};
}

void process::close_input() {
  shut(in_);
}

void process::close_output() {
  shut(out_);
}

const std::string& process::await_out(std::string_view text) {
  return await(result_.out, text);
}

const std::string& process::await_err(std::string_view text) {
  return await(result_.err, text);
}

const std::string& process::await(const std::string& stream, std::string_view text) {
  if (!pump([&] { return stream.contains(text); })) {
    throw std::runtime_error{"the process ended without printing " + std::string{text} + ": " +
                             result_.err};
  }
  return stream;
}

void process::signal(int number) const {
  if (id_ > 0) {
    kill(id_, number);
  }
}

outcome process::wait() {
  pump([] { return false; });
  int status = 0;
  if (id_ > 0 && waitpid(id_, &status, 0) == id_) {
    id_ = -1;
    result_.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  }
  return result_;
}

bool process::pump(const std::function<bool()>& done) {
  using std::chrono::steady_clock;
  const auto deadline = steady_clock::now() + std::chrono::minutes{1};
  while (!done()) {
    if (out_ < 0 && err_ < 0) {
      return false;
    }
    if (steady_clock::now() > deadline) {
      throw std::runtime_error{"the process hangs: " + result_.err};
    }
    std::array<pollfd, 3> polled{
        {{unsent_.empty() ? -1 : in_, POLLOUT, 0}, {out_, POLLIN, 0}, {err_, POLLIN, 0}}};
    poll(polled.data(), polled.size(), 1000);
    if (polled[0].revents != 0) {
      if (const auto count = ::write(in_, unsent_.data(), unsent_.size()); count >= 0) {
        unsent_.remove_prefix(static_cast<std::size_t>(count));
      } else if (errno != EAGAIN) {
        shut(in_);
      }
    }
    drain(polled[1], out_, result_.out);
    drain(polled[2], err_, result_.err);
  }
  return true;
}

outcome run(const std::vector<std::string>& arguments, std::string_view input, const launch& how) {
  process running{arguments, how};
  running.write(input);
  running.close_input();
  return running.wait();
}

} // namespace troupe::test
