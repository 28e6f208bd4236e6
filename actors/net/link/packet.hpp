#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

// Everything that a driver and a node say on the work connection. Both run one build, so a header
// travels as its bytes. README.md gives the protocol.

namespace troupe::actors::net {

enum class packet_kind : std::int64_t {
  // Driver to node.
  open,   ///< Hire a worker. The body is the recipe, and `count` 1 if batches must stay whole.
  run,    ///< The body is `count` items, from index `first` on.
  seal,   ///< Send the fold state and start another.
  answer, ///< To a question: `count` is 1 for yes.
  stop,   ///< Start no more items.
  close,  ///< Dismiss the worker.
  // Node to driver.
  ran,      ///< The oldest `run` is over: its first `count` are done, with these results.
  failed,   ///< The body says why, and `first` is the item's index or -1.
  sealed,   ///< The body is the fold state of every `ran` since the last one.
  question, ///< May an item be tried again? The body is its error.
  closed,   ///< The worker is gone.
};

struct packet_header {
  packet_kind kind = packet_kind::open;
  /// One remote worker of one job.
  std::int64_t lane = 0;
  std::int64_t first = 0;
  std::int64_t count = 0;
  /// In `run`: how many nodes died while holding these items.
  std::int64_t strikes = 0;
  /// In `ran` and `sealed`: the worker's time.
  std::int64_t busy_ns = 0;
  /// In `ran`: the time from the arrival of `run` until now.
  std::int64_t held_ns = 0;
};

struct packet {
  /// Refuses a body too large to send: BASP counts a message's bytes in 32 bits.
  static void check_size(const std::string& bytes, const char* what) {
    if (bytes.size() >= std::size_t{1} << 31) {
      throw std::length_error{std::string{what} + " takes " + std::to_string(bytes.size()) +
                              " bytes, and the limit between nodes is 2 GiB"};
    }
  }

  packet_header head;
  std::string body{};
};

} // namespace troupe::actors::net
