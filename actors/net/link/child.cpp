#include "net/link/child.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>

namespace troupe::actors::net {

child_node::~child_node() {
  if (ended()) {
    return;
  }
  // A moment to flush what the program's functions have printed.
  kill(pid_, SIGTERM);
  for (auto deadline = clock::now() + milliseconds{300}; clock::now() < deadline;) {
    std::this_thread::sleep_for(std::chrono::microseconds{500});
    if (ended()) {
      return;
    }
  }
  kill(pid_, SIGKILL);
  while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

bool child_node::ended() {
  if (pid_ != 0 && waitpid(pid_, nullptr, WNOHANG) != 0) {
    pid_ = 0;
  }
  return pid_ == 0;
}

const endpoint& child_node::ensure_running() {
  if (!ended()) {
    return where_;
  }
  auto listener = listen_on(where_);
  where_ = endpoint::local(listener);

  std::vector<char*> argv{program_invocation_name};
  for (auto& argument : arguments_) {
    argv.push_back(argument.data());
  }
  argv.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, listener.get(), inherited_socket);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  // A pipe of the driver's that stayed open here would never reach its end.
  posix_spawn_file_actions_addclosefrom_np(&files, inherited_socket + 1);

  // Ctrl-C reaches the whole process group, and is the driver's to act on.
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGINT);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &blocked);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  int error = posix_spawn(&pid_, "/proc/self/exe", &files, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    pid_ = 0;
    throw std::system_error{error, std::generic_category(), "cannot start a node process"};
  }
  return where_;
}

descriptor become_child_of(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) {
    _exit(0);
  }
  prctl(PR_SET_NAME, program_invocation_short_name);
  fcntl(child_node::inherited_socket, F_SETFD, FD_CLOEXEC);
  return descriptor{child_node::inherited_socket};
}

} // namespace troupe::actors::net
