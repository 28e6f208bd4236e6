#pragma once

// What a typed call adds to its `job` so that it can run on nodes.

#include <troupe/actors/job.hpp>

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace troupe::actors {

/// The cluster could not do the job: no node is left, or an item kills every node that runs it.
class cluster_error : public std::runtime_error {
public:
  explicit cluster_error(const std::string& message, std::optional<count_t> blamed = std::nullopt)
      : runtime_error{message}, item_{blamed} {}

  /// The index of the item that killed its nodes, if one did.
  [[nodiscard]] std::optional<count_t> item() const noexcept { return item_; }

private:
  std::optional<count_t> item_;
};

/// An exception that was thrown on a node. `what()` gives its text and the node's address.
class remote_error : public std::runtime_error {
public:
  remote_error(const std::string& message, const std::string& node)
      : runtime_error{message + " (on node " + node + ")"}, message_{message}, node_{node} {}

  /// The original `what()`.
  [[nodiscard]] std::string_view message() const noexcept { return message_.what(); }
  [[nodiscard]] std::string_view node() const noexcept { return node_.what(); }

private:
  // Unlike strings, these copy without throwing.
  std::runtime_error message_;
  std::runtime_error node_;
};

/// Encodes and decodes for one remote worker. It lives on one thread of the driver.
class courier {
public:
  virtual ~courier() = default;
  /// Appends items to `out`: at least one, and no more once it holds `limit` bytes. The items stay
  /// as they are, and may be packed again. `next` moves past them, or to the item that threw.
  virtual void pack(block& items, count_t& next, count_t end, std::size_t limit,
                    std::string& out) = 0;
  /// Delivers the results of packed items. Called at most once for each item.
  virtual void unpack(const span& items, std::string_view results) = 0;
  virtual std::unique_ptr<sealed_state> unpack_state(std::string_view state) = 0;
  /// These items will not be packed again.
  virtual void release(const span& items) noexcept = 0;
};

/// A job's other half, on the driver.
struct remote_job {
  /// All that a node needs to make a `remote_runner`.
  std::string recipe;
  std::function<std::unique_ptr<courier>(const std::string& node)> make_courier;
  /// Answers a node that asks whether an item may be tried again.
  std::function<bool(const std::exception_ptr&)> may_retry;
  /// Whether workers have something to destroy, so that the call must wait for them to leave.
  bool stateful = false;
};

/// One worker's share of a job on a node. It is made, used and destroyed on that worker's thread.
class remote_runner {
public:
  virtual ~remote_runner() = default;
  /// Decodes the next `count` items, whose indices start at `first`.
  virtual void load(count_t first, count_t count, std::string_view items) = 0;
  /// As `runner::run`.
  virtual void run(count_t& next, count_t end) = 0;
  /// Encodes the results of the loaded items that have run, and forgets the items.
  virtual std::string unload() = 0;
  /// Gives up the fold state, if there is one.
  virtual std::optional<std::string> seal() = 0;
};

/// What a node gives a new `remote_runner`.
struct remote_context {
  std::string_view recipe;
  std::stop_token stop;
  /// Asks the driver whether an item that failed with this text may be tried again.
  std::function<bool(std::string)> may_retry;
};

using runner_maker = std::unique_ptr<remote_runner> (*)(const remote_context&);

/// An exception's text, whatever its type.
std::string describe(const std::exception_ptr& error);

} // namespace troupe::actors
