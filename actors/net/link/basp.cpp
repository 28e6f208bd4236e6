// BASP over a TLS socket of ours. CAF's own OpenSSL module is not used: in 0.17 a silent
// connection makes it spin, a stray one drops healthy peers, and a frozen one hangs it.

#include "net/link/basp.hpp"

#include "net/link/caf_io_layer.hpp"
#include "net/link/greeting.hpp"
#include "net/messages.hpp"

#include <sys/socket.h>

#include <condition_variable>
#include <cstring>
#include <future>

namespace troupe::actors::net {

struct basp_connection::ends {
  std::mutex mutex;
  std::condition_variable changed;
  caf::actor ours;
  caf::actor theirs;
  caf::actor broker;
  bool closed = false;

  void meet(caf::actor peer) {
    const std::scoped_lock lock{mutex};
    if (!closed) {
      theirs = std::move(peer);
    }
    changed.notify_all();
  }
};

namespace {

namespace network = caf::io::network;

[[gnu::constructor(101)]] void register_net_messages() {
  layer::register_types<caf::id_block::troupe_net>();
  layer::register_io_types();
}

/// A system of its own, so that local calls never start CAF's I/O. It is never destroyed.
struct network_stage {
  static network_stage& shared() {
    static auto* const instance = new network_stage;
    return *instance;
  }

  static caf::actor_system_config& configure(caf::actor_system_config& config) {
    const auto key = [](const char* name) { return std::string{layer::middleman_keys} + name; };
    config.load<caf::io::middleman>();
    layer::with_sleepy_scheduler(config);
    config.set(key("workers"), 0);
    config.set(key("attach-utility-actors"), true);
    // The lifeline has the heartbeats. CAF's timeout would end slow transfers.
    config.set(key("heartbeat-interval"), caf::timespan{0});
    return config;
  }

  network_stage() {
    // CAF derives the id from MAC address and process id, which containers share, and takes a
    // peer with its own id for itself.
    layer::host_id host{};
    const std::uint64_t token = random_token();
    std::memcpy(host.data(), &token, sizeof token);
    const_cast<caf::node_id&>(system.node()) = caf::make_node_id(1, host);
  }

  caf::actor_system_config config;
  caf::actor_system system{configure(config)};
  stage seats{system, false};
};

struct tls_policy {
  network::rw_state read_some(std::size_t& count, network::native_socket, void* into,
                              std::size_t size) const {
    count = socket->read({static_cast<char*>(into), size});
    return state();
  }

  network::rw_state write_some(std::size_t& count, network::native_socket, const void* bytes,
                               std::size_t size) const {
    count = socket->write({static_cast<const char*>(bytes), size});
    return state();
  }

  bool must_read_more(network::native_socket, std::size_t) const { return socket->buffered(); }

  network::rw_state state() const {
    return socket->closed() ? network::rw_state::failure : network::rw_state::success;
  }

  tls_socket* socket;
};

class tls_scribe : public caf::io::scribe {
public:
  tls_scribe(network::default_multiplexer& loop, std::unique_ptr<tls_socket> socket)
      : scribe{caf::io::connection_handle::from_int(socket->socket().get())},
        socket_{std::move(socket)},
        stream_{loop, socket_->socket().duplicate().release(), tls_policy{socket_.get()}} {
    socket_->read_ahead();
  }

  bool consume(layer::io_context* context, const void* bytes, std::size_t size) override {
    const errand trip; // Runs the relay here, rather than waking a thread for it.
    return scribe::consume(context, bytes, size);
  }

  void configure_read(caf::io::receive_policy::config config) override {
    stream_.configure_read(config);
    stream_.activate(this);
  }

  void graceful_shutdown() override { detach(&stream_.backend(), false); }

  void remove_from_loop() override {
    shutdown(stream_.fd(), SHUT_RDWR);
    stream_.passivate();
  }

  void add_to_loop() override { stream_.activate(this); }
  void ack_writes(bool enable) override { stream_.ack_writes(enable); }
  layer::io_buffer& wr_buf() override { return stream_.wr_buf(); }
  layer::io_buffer& rd_buf() override { return stream_.rd_buf(); }
  void flush() override { stream_.flush(this); }
  std::string addr() const override { return {}; }
  std::uint16_t port() const override { return 0; }

private:
  std::unique_ptr<tls_socket> socket_;
  network::stream_impl<tls_policy> stream_;
};

/// BASP for a single connection. The system's own broker keeps one route for each process, so it
/// would close a second cluster's connection to a node, and mistake a new session for the old one.
class lone_broker : public caf::io::basp_broker {
public:
  using basp_broker::basp_broker;

  /// Skips the search for the peer's spawn server.
  void learned_new_node_directly(const caf::node_id&, bool) override {}
};

/// The port under which a relay is published. It means nothing outside its broker.
constexpr std::uint16_t relay_port = 1;

class relay : public seated_actor {
public:
  relay(caf::actor_config& config, std::shared_ptr<basp_connection::ends> shared,
        basp_connection::receiver deliver)
      : seated_actor{config, network_stage::shared().seats, seat::sender}, ends_{std::move(shared)},
        deliver_{std::move(deliver)} {}

  caf::behavior make_behavior() override {
    return {
        [this](const caf::node_id&, const caf::strong_actor_ptr& peer,
               const std::set<std::string>&) { ends_->meet(caf::actor_cast<caf::actor>(peer)); },
        [this](const std::string& head, std::string& body) {
          if (!std::exchange(met_, true)) {
            ends_->meet(caf::actor_cast<caf::actor>(current_sender()));
          }
          packet message{{}, std::move(body)};
          head.copy(reinterpret_cast<char*>(&message.head), sizeof message.head);
          deliver_(std::move(message));
        },
    };
  }

  void on_exit() override { deliver_ = nullptr; }

private:
  std::shared_ptr<basp_connection::ends> ends_;
  basp_connection::receiver deliver_;
  bool met_ = false;
};

} // namespace

basp_connection::basp_connection(std::unique_ptr<tls_socket> socket, tls_socket::side role,
                                 receiver deliver)
    : socket_{socket->socket().duplicate()}, ends_{std::make_shared<ends>()} {
  network_stage& net = network_stage::shared();
  auto& loop = static_cast<network::default_multiplexer&>(net.system.middleman().backend());
  caf::io::scribe_ptr scribe = caf::make_counted<tls_scribe>(loop, std::move(socket));
  caf::actor_config config{&loop};
  const std::scoped_lock lock{ends_->mutex};
  ends_->broker = net.system.spawn_class<lone_broker, caf::hidden>(config);
  ends_->ours = spawn<relay>(net.seats, ends_, std::move(deliver));
  if (role == tls_socket::side::client) {
    layer::send_from(ends_->ours, ends_->broker, caf::connect_atom_v, std::move(scribe),
                     relay_port);
  } else {
    layer::send_from(ends_->ours, ends_->broker, caf::publish_atom_v, std::move(scribe), relay_port,
                     caf::actor_cast<caf::strong_actor_ptr>(ends_->ours), std::set<std::string>{});
  }
}

bool basp_connection::await_peer(clock::time_point deadline) const {
  std::unique_lock lock{ends_->mutex};
  return ends_->changed.wait_until(lock, deadline, [&] { return ends_->theirs != nullptr; });
}

void basp_connection::send(packet message) const {
  std::unique_lock lock{ends_->mutex};
  const caf::actor from = ends_->ours;
  const caf::actor to = ends_->theirs;
  lock.unlock();
  if (to) {
    layer::send_from(from, to,
                     std::string{reinterpret_cast<const char*>(&message.head), sizeof message.head},
                     std::move(message.body));
  }
}

void basp_connection::await_closed() {
  // An actor that waits for its turn is known only to the loop's pipe, where a leak checker cannot
  // see it. A broker needs one turn to quit, and another for what its end has queued.
  for (int turn = 0; turn < 2; ++turn) {
    const auto reached = std::make_shared<std::promise<void>>();
    network_stage::shared().system.middleman().backend().post([reached] { reached->set_value(); });
    reached->get_future().wait_for(milliseconds{500});
  }
}

void basp_connection::close() const {
  shutdown(socket_.get(), SHUT_RDWR);
  std::unique_lock lock{ends_->mutex};
  ends_->closed = true;
  const caf::actor peer = std::move(ends_->theirs);
  const std::array leaving{std::move(ends_->ours), std::move(ends_->broker)};
  lock.unlock();
  for (const caf::actor& each : leaving) {
    if (each) {
      caf::anon_send_exit(each, caf::exit_reason::user_shutdown);
    }
  }
}

} // namespace troupe::actors::net
