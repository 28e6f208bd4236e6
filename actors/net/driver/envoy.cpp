// An envoy stands in the driver's graph for one worker on a node. It sends that worker its batches,
// and keeps their items until the results, or the fold state that holds them, have arrived.

#include "net/driver/mission.hpp"
#include "net/driver/pacing.hpp"

#include <deque>

namespace troupe::actors::net {
namespace {

/// How long a job that has stopped waits to hear which items its nodes did not start.
constexpr duration stop_patience = std::chrono::seconds{1};

/// The bytes of items that the driver may keep for one worker's unsealed state.
count_t room_to_keep(const graph& job) {
  constexpr count_t mebibyte = 1 << 20;
  return job.shape.input == supply::indexed
             ? 0
             : std::clamp<count_t>(512 / job.how.workers, 8, 128) * mebibyte;
}

class envoy : public graph_actor {
public:
  envoy(caf::actor_config& config, const std::shared_ptr<graph>& shared, seat kind, count_t number,
        std::shared_ptr<mission> of, posting at)
      : graph_actor{config, shared, kind}, number_{number}, mission_{std::move(of)},
        at_{std::move(at)}, seals_{room_to_keep(*shared)} {}

  caf::behavior make_behavior() override {
    open();
    return {
        [this](message::assign& given) { dispatch(std::move(given.items)); },
        [this](const message::heard& news) { hear(news.said, news.at); },
        [this](const message::lost& news) { lose(news.how); },
        [this](const message::dismiss&) { close(); },
        [this](const message::stop&) { stop(); },
        [this](const message::tick&) { leave(); },
    };
  }

private:
  /// A batch that is on the node.
  struct flight {
    batch_ptr dealt;
    span items;
    count_t bytes;
    clock::time_point sent;
  };

  void open() {
    graph& job = job_graph();
    job.attempt([&] { courier_ = mission_->work().make_courier(at_.address); });
    const auto self = caf::actor_cast<caf::actor>(this);
    lane_ =
        at_.live->add_lane({[self](packet said) { post(self, message::heard{std::move(said)}); },
                            [self](const loss& how) { post(self, message::lost{how}); }});
    tell({.kind = packet_kind::open, .count = job.how.batch ? 1 : 0}, mission_->work().recipe);
  }

  void tell(packet_header head, std::string body = {}) {
    head.lane = lane_;
    at_.live->connection().send({head, std::move(body)});
  }

  void dispatch(batch_ptr dealt) {
    graph& job = job_graph();
    span items = dealt->withdraw();
    if (lost_ || job.first_stop.stopped() || items.size() == 0) {
      ask_next(std::move(dealt), {}, std::move(items));
      return;
    }
    std::string bytes;
    count_t next = items.begin;
    try {
      courier_->pack(*items.items, next, items.end,
                     job.how.batch ? std::string::npos : 2 * parcel_bytes, bytes);
      packet::check_size(bytes, "a batch of items");
    } catch (...) {
      job.stop(ending::failed, std::current_exception(), std::min(next, items.end - 1));
      ask_next(std::move(dealt), {}, std::move(items));
      return;
    }
    if (next < items.end) {
      post(job.supervisor, message::returned{{items.items, next, std::exchange(items.end, next)}});
    }
    flights_.push_back({std::move(dealt), items, std::ssize(bytes), clock::now()});
    mission_->record(at_, {.bytes_sent = std::ssize(bytes)});
    tell({packet_kind::run, 0, items.begin, items.size(), mission_->strikes(items)},
         std::move(bytes));
    if (job.shape.folds && job.how.window) { // The window also bounds the items that are kept.
      request_seal();
    }
  }

  void hear(const packet& said, clock::time_point when) {
    graph& job = job_graph();
    if (lost_) {
      return;
    }
    switch (said.head.kind) {
    case packet_kind::ran:
      land(said, when);
      break;
    case packet_kind::sealed:
      accept_state(said);
      break;
    case packet_kind::failed:
      threw_ = said.head.first < 0 ? std::nullopt : std::optional{said.head.first};
      job.stop(ending::failed, error_from(said), threw_);
      break;
    case packet_kind::question: {
      bool yes = false;
      job.attempt([&] { yes = mission_->work().may_retry(error_from(said)); });
      tell({.kind = packet_kind::answer, .count = yes ? 1 : 0});
      break;
    }
    default:
      leave();
    }
  }

  [[nodiscard]] std::exception_ptr error_from(const packet& said) const {
    return std::make_exception_ptr(remote_error{said.body, at_.address});
  }

  /// The oldest batch is back.
  void land(const packet& said, clock::time_point when) {
    graph& job = job_graph();
    flight back = std::move(flights_.front());
    flights_.pop_front();
    const span finished{back.items.items, back.items.begin, back.items.begin + said.head.count};
    const tally ran{finished.size(), duration{said.head.busy_ns}};
    span rest{finished.items, finished.end, back.items.end};
    if (threw_ >= rest.begin && threw_ < rest.end) {
      courier_->release({rest.items, std::exchange(rest.begin, *threw_ + 1), *threw_ + 1});
    }
    mission_->record(at_, {.busy = ran.busy, .bytes_received = std::ssize(said.body)});
    total_.busy += ran.busy;
    if (finished.size() > 0 && job.shape.folds) {
      unsealed_.push_back(finished);
      if (seals_.ran(ran.busy, back.bytes) && !job.how.window) {
        request_seal();
      }
    } else if (finished.size() > 0) {
      job.attempt([&] { courier_->unpack(finished, said.body); });
      retire(finished);
    }

    const count_t bytes =
        std::max(back.bytes * finished.size() / back.items.size(), std::ssize(said.body));
    at_.live->observe_latency(when - back.sent - duration{said.head.held_ns});
    depth_ = depth_for(at_.live->latency(), ran.busy, bytes, job.how.batch.has_value());
    const tally weighed{ran.items, weigh(ran.busy, bytes)};
    if (job.windowed || job.how.on_progress) {
      post(job.collector, message::finished{weighed});
    }
    if (posted_ && mission_->is_crowded(at_)) {
      resign();
    }
    ask_next(std::move(back.dealt), weighed, std::move(rest));
    if (stopping_ && flights_.empty()) {
      close();
    }
  }

  void ask_next(batch_ptr dealt, const tally& finished, span unstarted) {
    post(job_graph().supervisor,
         message::next{number_, std::move(dealt), finished, std::move(unstarted), depth_});
  }

  /// These items count as done, for good.
  void retire(const span& items) {
    courier_->release(items);
    total_.items += items.size();
    mission_->record(at_, {.items = items.size()});
  }

  void request_seal() {
    ++seals_due_;
    tell({packet_kind::seal});
  }

  /// The state holds every batch that has come back since the one before.
  void accept_state(const packet& said) {
    graph& job = job_graph();
    --seals_due_;
    const clock::time_point start = clock::now();
    std::shared_ptr<sealed_state> state;
    if (!job.first_stop.stopped()) {
      job.attempt([&] { state = courier_->unpack_state(said.body); });
    }
    seals_.sealed(duration{said.head.busy_ns} + (clock::now() - start), std::ssize(said.body));
    mission_->record(at_, {.bytes_received = std::ssize(said.body)});
    for (const span& each : std::exchange(unsealed_, {})) {
      retire(each);
    }
    post(job.collector, message::sealed{number_, total_, std::move(state)});
  }

  void resign() {
    if (std::exchange(posted_, false)) {
      mission_->vacate(at_);
      post(job_graph().supervisor, message::resigned{number_});
    }
  }

  void lose(const loss& how) {
    graph& job = job_graph();
    lost_ = true;
    count_t redone = 0;
    std::vector<span> held;
    for (const span& each : unsealed_) {
      redone += each.size();
      if (seals_due_ > 0 && flights_.empty()) { // Sealing may be what killed it.
        held.push_back(each);
      }
    }
    count_t reruns = redone;
    for (const flight& each : flights_) {
      reruns += each.items.size();
      held.push_back(each.items);
    }
    if (how.how == loss::cause::died) {
      const bool ours = how.running && how.running->lane == lane_;
      mission_->mourn(job, at_, held, ours ? std::optional{how.running->index} : std::nullopt);
    }
    if (!job.first_stop.stopped()) {
      mission_->record(at_, {.reruns = reruns});
      post(job.collector, message::undone{redone});
    }
    resign();
    give_back();
    if (closing_ || stopping_) {
      leave();
    }
  }

  /// Returns every item whose result has not arrived.
  void give_back() {
    for (span& each : std::exchange(unsealed_, {})) {
      if (job_graph().first_stop.stopped()) {
        retire(each);
      } else {
        post(job_graph().supervisor, message::returned{std::move(each)});
      }
    }
    for (flight& each : std::exchange(flights_, {})) {
      ask_next(std::move(each.dealt), {}, std::move(each.items));
    }
  }

  void stop() {
    stopping_ = true;
    tell({packet_kind::stop});
    remind(stop_patience + at_.live->latency(), message::tick{});
    if (flights_.empty()) {
      close();
    }
  }

  void close() {
    if (std::exchange(closing_, true)) {
      return;
    }
    const bool seals = job_graph().shape.folds && !stopping_;
    seals_due_ += seals ? 1 : 0;
    tell({packet_kind::close});
    if (lost_ || !(seals || mission_->work().stateful)) {
      leave();
    }
  }

  void leave() {
    graph& job = job_graph();
    if (!closing_) {
      tell({packet_kind::close});
    }
    at_.live->remove_lane(lane_);
    resign();
    give_back();
    courier_.reset();
    post(job.collector, message::sealed{number_, total_, nullptr});
    post(job.supervisor, message::left{});
    quit();
  }

  const count_t number_;
  const std::shared_ptr<mission> mission_;
  const posting at_;
  std::int64_t lane_ = 0;
  std::unique_ptr<courier> courier_;

  std::deque<flight> flights_;
  /// Items that have run, and whose fold state is still on the node.
  std::vector<span> unsealed_;
  seal_timer seals_;
  count_t seals_due_ = 0;
  count_t depth_ = 1;
  tally total_;
  /// The item whose function threw.
  std::optional<count_t> threw_;

  /// It counts among its node's workers.
  bool posted_ = true;
  bool stopping_ = false;
  bool closing_ = false;
  bool lost_ = false;
};

} // namespace

caf::actor spawn_envoy(const std::shared_ptr<graph>& shared, seat kind, count_t number,
                       std::shared_ptr<mission> of, posting at) {
  return spawn<envoy>(shared->where, shared, kind, number, std::move(of), std::move(at));
}

} // namespace troupe::actors::net
