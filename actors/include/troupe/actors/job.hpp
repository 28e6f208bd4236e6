#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

namespace troupe::actors {

/// A number of items, or an item's place in the input.
using count_t = std::int64_t;
using clock = std::chrono::steady_clock;
using duration = std::chrono::nanoseconds;

/// Consecutive items taken from the input. A job that stores items derives from it.
struct block {
  block(count_t first_item, count_t room) : first{first_item}, capacity{room} {}
  block(const block&) = delete;
  block& operator=(const block&) = delete;
  virtual ~block() = default;

  const count_t first;
  const count_t capacity;
  /// Items ready for workers. It grows while the source fills the block.
  alignas(64) std::atomic<count_t> filled{0};
  /// Asks the source to end the block at its next item.
  std::atomic<bool> hurry{false};
};

/// The items from `begin` up to `end`, all in one block.
struct span {
  std::shared_ptr<block> items;
  count_t begin = 0;
  count_t end = 0;

  [[nodiscard]] count_t size() const noexcept { return end - begin; }
};

/// A fold state that its worker has finished with.
class sealed_state {
public:
  virtual ~sealed_state() = default;
  /// Merges the state into the job's result. Never called twice at once for one job.
  virtual void merge() = 0;
};

/// One worker's share of a job. It is made, used and destroyed on that worker's thread.
class runner {
public:
  virtual ~runner() = default;
  /// Runs one strip, from `next` up to `end`. After a throw, `next` is the item that threw.
  virtual void run(block& items, count_t& next, count_t end) = 0;
  /// Called after each batch.
  virtual void rest() {}
  /// Gives up the fold state, if there is one. The next strip starts another.
  virtual std::unique_ptr<sealed_state> seal() { return nullptr; }
};

/// How a job's items arrive.
enum class supply {
  /// All are there from the start, and a block is only their indices.
  indexed,
  /// From an iterator, one at a time. Any step may block.
  stepped,
  /// From a queue, which gives all that it has and blocks only when empty.
  queued,
};

/// What the graph must know about a job to run it well.
struct job_shape {
  supply input = supply::indexed;
  /// Exact for an indexed input, and only shown as progress for others.
  std::optional<count_t> total;
  /// Items hold their credit until a reader has had their results.
  bool streamed = false;
  /// Runners have states to seal.
  bool folds = false;
  /// The function takes a whole strip in one call.
  bool takes_strips = false;
  /// The function's nanoseconds per item in earlier calls, or 0. Without one, the job never
  /// runs on the calling thread alone.
  std::atomic<float>* known_cost = nullptr;
};

struct settings;

/// A typed call as the actors see it.
class job {
public:
  job() = default;
  job(const job&) = delete;
  job& operator=(const job&) = delete;
  virtual ~job() = default;

  [[nodiscard]] virtual job_shape shape() const = 0;
  /// A job whose workers are on nodes says so here, before it is opened.
  virtual void relocate(settings& /*how*/) {}
  /// The graph is about to start. `stop` fires if the job stops early.
  virtual void open(const std::stop_token& stop) = 0;
  /// Makes room for at most `capacity` items, from index `first` on. Not for indexed inputs.
  virtual std::shared_ptr<block> allocate(count_t first, count_t capacity) = 0;
  /// Takes items from the input. Returns false at its end. Not for indexed inputs.
  virtual bool fill(block& items, const std::stop_token& stop) = 0;
  virtual std::unique_ptr<runner> make_runner(const std::stop_token& stop) = 0;
  /// The last actor has quit. Called on any thread, so it runs none of the caller's code.
  virtual void ended() noexcept = 0;
  /// Takes back the items that nobody started, which come in input order. Returns the error
  /// that the input had after its last item, if any. Called last, on the caller's thread.
  virtual std::exception_ptr close(const std::vector<span>& unstarted, bool early) = 0;
};

} // namespace troupe::actors
