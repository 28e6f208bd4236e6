#include "net/driver/roster.hpp"

#include "net/link/greeting.hpp"

#include <algorithm>
#include <thread>

namespace troupe::actors::net {
namespace {

using namespace std::chrono_literals;

/// How long the first job waits for slower nodes, once one has answered.
constexpr duration straggler_patience = 500ms;
constexpr milliseconds first_pause = 10ms;
constexpr milliseconds longest_pause = 500ms;
constexpr milliseconds pause_after_refusal = 2s;

std::string explain(loss::cause how) {
  switch (how) {
  case loss::cause::silent:
    return "it stopped answering";
  case loss::cause::died:
    return "its process ended";
  default:
    return "it left";
  }
}

bool is_live(const roster::member& each) {
  return each.live != nullptr;
}

} // namespace

roster::roster(roster_settings how, const std::filesystem::path& key_file)
    : how_{std::move(how)}, key_{key_file} {}

void roster::open(std::vector<source> sources, bool await_all) {
  const clock::time_point deadline = clock::now() + how_.timeout;
  std::unique_lock lock{mutex_};
  members_.resize(sources.size());
  for (std::size_t index = 0; index < sources.size(); ++index) {
    members_[index].status.address = sources[index].where.text();
    members_[index].status.problem = "no answer";
    // Detached, because nothing can interrupt the look-up of a host name.
    std::thread{&roster::keep, shared_from_this(), index, std::move(sources[index])}.detach();
    ++keepers_;
  }
  changed_.wait_until(lock, deadline, [&] {
    return std::ranges::any_of(members_, is_live) ||
           std::ranges::all_of(members_, &member::refused);
  });
  if (std::ranges::none_of(members_, is_live)) {
    throw cluster_error{"cannot reach any node: " + problems(members_)};
  }
  changed_.wait_until(lock, await_all ? deadline : clock::now() + straggler_patience,
                      [&] { return std::ranges::all_of(members_, &member::tried); });
  lock.unlock();
  {
    const std::scoped_lock noting{note_mutex_};
    noting_ = true;
  }
  note_changes();
}

void roster::close() {
  {
    const std::scoped_lock noting{note_mutex_};
    noting_ = false;
  }
  closing_.ring();
  std::unique_lock lock{mutex_};
  changed_.wait_for(lock, 2s, [&] { return keepers_ == 0; });
  lock.unlock();
  basp_connection::await_closed();
}

void roster::keep(std::size_t index, source from) {
  for (milliseconds pause{}; !closing_.rung(pause);) {
    pause = std::clamp(2 * pause, first_pause, longest_pause);
    try {
      if (from.child) {
        from.where = from.child->ensure_running();
        visit([&](auto& all) { all[index].status.address = from.where.text(); });
      }
      attend(index, from.where);
      pause = first_pause;
    } catch (const refusal& error) {
      update(index, nullptr, error.what(), true);
      pause = pause_after_refusal;
    } catch (const std::exception& error) {
      update(index, nullptr, error.what());
    }
  }
  from.child.reset();
  const std::scoped_lock lock{mutex_};
  --keepers_;
  changed_.notify_all();
}

void roster::attend(std::size_t index, const endpoint& where) {
  const clock::time_point deadline = clock::now() + how_.timeout;
  const auto silence = std::chrono::ceil<milliseconds>(how_.heartbeat_timeout);
  const std::uint64_t token = random_token();
  const auto dial = [&](std::int64_t silence_ms) {
    descriptor socket = connect_to(where, deadline, closing_);
    keep_alive(socket, longest_silence(silence));
    handshake shake{key_, std::move(socket), tls_socket::side::client,
                    greeting{how_.build, token, 0, silence_ms}};
    while (!shake.advance()) {
      if (!await(shake.socket().socket().get(), shake.socket().wanted(), deadline, &closing_)) {
        throw std::runtime_error{"no answer"};
      }
    }
    return shake;
  };
  handshake lifeline = dial(silence.count());
  handshake work = dial(0);
  if (lifeline.theirs().token != work.theirs().token) {
    throw std::runtime_error{"this address leads to more than one node: name each by itself"};
  }
  const auto live = std::make_shared<session>(work.take_socket());
  if (!live->connection().await_peer(deadline)) {
    throw std::runtime_error{"no answer"};
  }
  visit([&](auto& all) { all[index].status.workers = std::max(work.theirs().workers, 1); });
  update(index, live, {});
  const loss how =
      watch_lifeline(*lifeline.take_socket(), live->connection().socket(), silence, closing_);
  update(index, nullptr, explain(how.how));
  live->lose(how);
}

void roster::update(std::size_t index, std::shared_ptr<session> live, const std::string& problem,
                    bool refused) {
  {
    const std::scoped_lock lock{mutex_};
    member& node = members_[index];
    node.live = std::move(live);
    node.status.connected = is_live(node);
    node.status.problem = problem;
    node.tried = true;
    node.refused = refused;
    changed_.notify_all();
  }
  note_changes();
}

void roster::note_changes() {
  const std::scoped_lock noting{note_mutex_};
  if (!noting_ || !how_.on_note) {
    return;
  }
  std::vector<std::string> notes;
  visit([&](auto& all) {
    for (member& node : all) {
      const std::string& problem = node.status.problem;
      const std::string name = "node " + node.status.address;
      if (problem.empty() && !node.noted.empty()) {
        notes.push_back(name + " has joined");
        node.noted.clear();
      } else if (problem != node.noted && (node.noted.empty() || node.refused)) {
        notes.push_back(name + " is not available: " + problem);
        node.noted = problem;
      }
    }
  });
  for (const std::string& note : notes) {
    try {
      how_.on_note(note);
    } catch (...) { // There is no caller to give it to, and the keeper must go on.
    }
  }
}

std::string roster::problems(const std::vector<member>& all) {
  std::string text;
  for (const member& node : all) {
    text += (text.empty() ? "" : "; ") + node.status.address + ": " + node.status.problem;
  }
  return text;
}

} // namespace troupe::actors::net
