#pragma once

#include "net/driver/roster.hpp"
#include "net/driver/suspects.hpp"
#include "net/messages.hpp"

namespace troupe::actors::net {

/// Where one worker is.
struct posting {
  /// Its node's place in the roster.
  std::size_t node = 0;
  std::string address;
  std::shared_ptr<session> live;
};

/// One job's use of a driver's nodes: how many workers it has on each, and which items are
/// suspected of killing them. Its supervisor and envoys share it.
class mission : public agency, public std::enable_shared_from_this<mission> {
public:
  /// With `workers` 0, each node gets as many as it asks for.
  mission(std::shared_ptr<roster> nodes, remote_job work, count_t workers);

  bool has_room() override { return vacancy().has_value(); }
  caf::actor hire(const std::shared_ptr<graph>& shared, seat kind, count_t number) override;
  void review(graph& job) override;

  [[nodiscard]] const remote_job& work() const noexcept { return work_; }

  /// Whether this worker should make way for one on a node that has joined since.
  [[nodiscard]] bool is_crowded(const posting& at);
  void vacate(const posting& at);
  /// Adds the counts in `more` to a node's.
  void record(const posting& at, const node_status& more);

  /// The most nodes that died holding any one of these items.
  [[nodiscard]] count_t strikes(const span& items);
  /// A node died holding `items`, and running the one at index `running` if that is known. Stops
  /// the job if that is once too often.
  void mourn(graph& job, const posting& at, const std::vector<span>& items,
             std::optional<count_t> running);

private:
  /// The connected node with the fewest workers for its size.
  std::optional<posting> emptiest(bool within_size);
  std::optional<posting> vacancy();

  const std::shared_ptr<roster> nodes_;
  const remote_job work_;
  const count_t workers_;

  /// Taken before the roster's.
  std::mutex mutex_;
  /// Workers on each node.
  std::vector<count_t> posted_;
  count_t hired_ = 0;
  suspects suspects_;
  /// An item that may have ended the last nodes, and what to say of it.
  std::optional<count_t> accused_;
  std::string accusation_;
  std::optional<clock::time_point> stranded_since_;
};

/// An actor that stands in the driver's graph for one worker on a node.
caf::actor spawn_envoy(const std::shared_ptr<graph>& shared, seat kind, count_t number,
                       std::shared_ptr<mission> of, posting at);

} // namespace troupe::actors::net
