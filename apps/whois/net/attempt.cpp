#include "whois/net/attempt.hpp"

#include "whois/replies/whois_reply.hpp"

#include <sys/resource.h>

namespace troupe::app::whois {

namespace {

/// Hundreds of workers hold more sockets than the usual soft limit of 1,024.
bool allow_more_files() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  return setrlimit(RLIMIT_NOFILE, &files) == 0;
}

answer ask_rdap(http_client& client, const query& asked, const deadline& limit) {
  const auto& base = asked.to.address;
  const auto url = base + (base.ends_with('/') ? "domain/" : "/domain/") + asked.name;
  const auto reply = client.get(url, asked.to.chooser, limit);
  return reply ? read_rdap_reply(*reply, asked.name) : reply.error();
}

answer ask_whois(whois_client& client, const query& asked, const deadline& limit) {
  const auto reply = client.ask(asked.to, asked.name, limit);
  const auto read = asked.asked_as == role::root ? read_root_reply : read_whois_reply;
  return reply ? read(*reply, asked.name) : reply.error();
}

} // namespace

clients open_clients::operator()() const {
  [[maybe_unused]] static const bool raised = allow_more_files();
  return {};
}

answer attempt::operator()(clients& with, const query& asked, const std::stop_token& stop) const {
  const auto limit = deadline::in(std::chrono::duration<double>{timeout}, stop);
  auto result = asked.to.speaks == protocol::rdap ? ask_rdap(with.http, asked, limit)
                                                  : ask_whois(with.whois, asked, limit);
  result.id = asked.id;
  return result;
}

} // namespace troupe::app::whois
