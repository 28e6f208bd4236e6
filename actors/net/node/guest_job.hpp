#pragma once

#include "net/link/basp.hpp"
#include "net/link/lifeline.hpp"
#include "policy/batch.hpp"

#include <troupe/actors/remote.hpp>

#include <condition_variable>

namespace troupe::actors::net {

/// Items as they came from the driver and, once they have run, their results.
struct parcel : block {
  parcel(packet request, clock::time_point when)
      : block{request.head.first, request.head.count}, strikes{request.head.strikes}, arrived{when},
        items{std::move(request.body)} {}

  const count_t strikes;
  const clock::time_point arrived;
  /// The batch that holds this parcel.
  batch* dealt = nullptr;
  std::string items;
  /// How many of the first items have their results in `results`, or in the fold state.
  count_t done = 0;
  std::string results;
};

/// A fold state on its way to the driver, which will merge it.
struct encoded_state : sealed_state {
  void merge() override {}

  std::string bytes;
  duration cost{};
};

/// One lane of a driver's job, as the job of one worker on a node. Its blocks are parcels.
class guest_job : public job {
public:
  struct surroundings {
    std::shared_ptr<basp_connection> connection;
    std::shared_ptr<lifeline_writer> line;
    runner_maker make;
  };

  guest_job(packet opening, surroundings around)
      : opening_{std::move(opening)}, around_{std::move(around)} {}

  [[nodiscard]] job_shape shape() const override { return {.input = supply::queued, .total = {}}; }
  std::unique_ptr<runner> make_runner(const std::stop_token& stop) override;

  // The input is the driver's.
  void open(const std::stop_token& /*stop*/) override {}
  std::shared_ptr<block> allocate(count_t /*first*/, count_t /*size*/) override { return nullptr; }
  bool fill(block& /*items*/, const std::stop_token& /*stop*/) override { return false; }
  std::exception_ptr close(const std::vector<span>& /*unstarted*/, bool /*early*/) override {
    return nullptr;
  }

  /// Sends a packet on this lane.
  void tell(packet_header head, std::string body = {}) const;
  /// The driver's answer to the worker's question.
  void answer(bool yes);

private:
  class guest_runner;

  bool ask(std::string error, const std::stop_token& stop);

  const packet opening_;
  const surroundings around_;
  std::mutex mutex_;
  std::condition_variable_any answered_;
  std::optional<bool> answer_;
};

} // namespace troupe::actors::net
