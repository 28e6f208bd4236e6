#pragma once

// What passes between the pacer and the workers.

#include "whois/verdict.hpp"

#include <cstdint>
#include <string>
#include <utility>

namespace troupe::app::whois {

enum class protocol : std::uint8_t { rdap, whois };

/// Who chose a server, which settles what a connection to it may reach.
enum class chosen_by : std::uint8_t {
  /// A flag that pins every query: no proxy, and no redirect to another host.
  user,
  /// The bootstrap, or our own table.
  directory,
  /// Another server: public addresses only.
  reply,
};

struct server {
  protocol speaks = protocol::whois;
  /// An RDAP base URL, or HOST[:PORT].
  std::string address{};
  chosen_by chooser = chosen_by::directory;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(speaks, address, chooser);
  }
};

enum class role : std::uint8_t {
  /// Gives the verdict on a domain.
  registry,
  /// Adds details to a registered one.
  registrar,
  /// Names the WHOIS server of a TLD.
  root,
};

/// One question to one server.
struct query {
  /// Comes back in the answer.
  std::uint64_t id = 0;
  /// A domain in lower-case ASCII, or a TLD for the root.
  std::string name{};
  server to{};
  role asked_as = role::registry;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(id, name, to, asked_as);
  }
};

/// How an attempt ended.
enum class outcome : std::uint8_t {
  answered,
  /// The server asked us to slow down, or said that it is busy.
  throttled,
  /// The reply was empty, late, cut off, too long or not understood.
  strange,
  /// No connection was made.
  unreachable,
  /// We may not go where the query leads, so another try would not help.
  forbidden,
};

struct answer {
  std::uint64_t id = 0;
  outcome ended = outcome::strange;
  /// Unless `answered`, it is `unknown` with the reason.
  finding found{};
  /// The next server that the reply names, in the same protocol.
  std::string referral{};
  /// Seconds that the server asked us to stay away.
  double retry_after = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(id, ended, found, referral, retry_after);
  }
};

[[nodiscard]] inline answer answered(verdict status, std::string reason = {}) {
  return {.ended = outcome::answered, .found = {.status = status, .reason = std::move(reason)}};
}

[[nodiscard]] inline answer failed(outcome ended, std::string reason) {
  return {.ended = ended, .found = {.reason = std::move(reason)}};
}

} // namespace troupe::app::whois
