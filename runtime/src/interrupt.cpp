#include <troupe/interrupt.hpp>

#include <troupe/actors/run.hpp>

#include <semaphore.h>

#include <csignal>

namespace troupe {
namespace {

sem_t interrupted;

/// A signal handler may not run a token's callbacks, so a waiting thread does.
struct watcher {
  watcher() {
    sem_init(&interrupted, 0, 0);
    waiting = actors::background{[this] {
      while (sem_wait(&interrupted) != 0) {
      }
      source.request_stop();
    }};
    struct sigaction action{};
    action.sa_handler = [](int /*signal*/) { sem_post(&interrupted); };
    action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
    sigaction(SIGINT, &action, nullptr);
  }

  std::stop_source source;
  actors::background waiting;
};

} // namespace

std::stop_token on_interrupt() {
  static const watcher* const watching = new watcher; // Never destroyed: that would wait for it.
  return watching->source.get_token();
}

} // namespace troupe
