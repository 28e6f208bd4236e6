#include "net/node/host.hpp"

#include "net/node/porter.hpp"

#include <map>

namespace troupe::actors::net {

struct host::lanes {
  void deliver(packet said) {
    const errand trip; // Porters run once the lock is released.
    const std::scoped_lock lock{mutex};
    const packet_header head = said.head;
    if (head.kind == packet_kind::open && !ended) {
      porters.emplace(head.lane, spawn_porter(std::move(said), around));
    } else if (const auto found = porters.find(head.lane); found != porters.end()) {
      post(found->second, message::heard{std::move(said)});
      if (head.kind == packet_kind::close) {
        porters.erase(found);
      }
    }
  }

  std::mutex mutex;
  guest_job::surroundings around;
  std::map<std::int64_t, caf::actor> porters;
  bool ended = false;
};

host::host(std::unique_ptr<tls_socket> work, std::unique_ptr<tls_socket> lifeline,
           runner_maker make)
    : lanes_{std::make_shared<lanes>()} {
  const std::scoped_lock lock{lanes_->mutex};
  lanes_->around = {std::make_shared<basp_connection>(
                        std::move(work), tls_socket::side::server,
                        [to = lanes_](packet said) { to->deliver(std::move(said)); }),
                    std::make_shared<lifeline_writer>(std::move(lifeline)), make};
}

host::~host() {
  lanes_->around.line->goodbye();
  lanes_->around.connection->close();
  const errand trip;
  const std::scoped_lock lock{lanes_->mutex};
  lanes_->ended = true;
  for (const auto& [lane, porter] : std::exchange(lanes_->porters, {})) {
    post(porter, message::heard{{{packet_kind::stop}}});
    post(porter, message::heard{{{packet_kind::close}}});
  }
}

lifeline_writer& host::lifeline() const {
  return *lanes_->around.line;
}

const descriptor& host::work_socket() const {
  return lanes_->around.connection->socket();
}

} // namespace troupe::actors::net
