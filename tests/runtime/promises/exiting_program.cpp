// Ends in the way that its argument names, with status 0 unless a result is wrong.

#include "runtime/samples.hpp"
#include "support/events.hpp"

#include <troupe/channel.hpp>
#include <troupe/interrupt.hpp>
#include <troupe/map.hpp>
#include <troupe/stream.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <string_view>
#include <thread>

namespace {

using namespace troupe::test;

void work() {
  if (troupe::map(numbers(1000), identity, {.workers = 4}) != numbers(1000)) {
    std::_Exit(1);
  }
}

struct works_at_exit {
  ~works_at_exit() { work(); }
};

} // namespace

int main(int argc, char** argv) {
  const std::string_view way = argc > 1 ? argv[1] : "";
  if (way == "static-destructor") {
    static const works_at_exit late;
  }
  work();
  if (way == "exit-in-item") {
    counter started;
    const task leave = [&](int x) {
      started.meet(4);
      if (x == 0) {
        std::exit(0);
      }
      return started.await(5), x;
    };
    troupe::map(numbers(4), leave, {.workers = 4, .timeout = std::chrono::hours{1}});
    return 1;
  }
  if (way == "exit-with-open-stream") {
    troupe::channel<int> in{1};
    const auto results = troupe::stream(in, identity, {.stop = troupe::on_interrupt()});
    std::exit(0);
  }
  if (way == "thread") {
    std::thread{work}.join();
  }
  if (way == "fork") {
    if (fork() == 0) {
      work();
      std::_Exit(0);
    }
    int status = 1;
    wait(&status);
    return status == 0 ? 0 : 1;
  }
}
