#include "whois/net/resolver.hpp"

#include <netdb.h>
#include <poll.h>

#include <cstring>
#include <map>
#include <memory>
#include <mutex>

namespace troupe::app::whois {

namespace {

/// In milliseconds. glibc offers nothing to wait on that a stop could wake.
constexpr int check_interval = 2;

/// A look-up that glibc runs in the background. It must stay where it is until it is done.
class lookup {
public:
  explicit lookup(endpoint where) : where_{std::move(where)} {
    wanted_.ai_socktype = SOCK_STREAM;
    wanted_.ai_flags = AI_NUMERICHOST;
    request_.ar_name = where_.host.c_str();
    request_.ar_service = where_.port.c_str();
    request_.ar_request = &wanted_;
    if (getaddrinfo(request_.ar_name, request_.ar_service, &wanted_, &request_.ar_result) != 0) {
      wanted_.ai_flags = 0;
      auto* list = &request_;
      refusal_ = getaddrinfo_a(GAI_NOWAIT, &list, 1, nullptr);
    }
  }
  lookup(const lookup&) = delete;
  lookup& operator=(const lookup&) = delete;
  ~lookup() { freeaddrinfo(request_.ar_result); }

  /// 0, `EAI_INPROGRESS` or an error.
  [[nodiscard]] int status() { return refusal_ != 0 ? refusal_ : gai_error(&request_); }

  [[nodiscard]] std::vector<socket_address> addresses() const {
    std::vector<socket_address> all;
    for (const auto* each = request_.ar_result; each != nullptr; each = each->ai_next) {
      auto& address = all.emplace_back();
      address.size = each->ai_addrlen;
      std::memcpy(&address.bytes, each->ai_addr, each->ai_addrlen);
    }
    return all;
  }

private:
  endpoint where_;
  addrinfo wanted_{};
  gaicb request_{};
  int refusal_ = 0;
};

/// Workers share a look-up that is under way, so one that hangs takes up just one of glibc's few
/// threads.
std::shared_ptr<lookup> lookup_of(const endpoint& where) {
  static std::mutex mutex;
  // Never destroyed, as a look-up may outlast the program's end.
  static auto& latest = *new std::map<std::string, std::shared_ptr<lookup>>;
  const std::lock_guard lock{mutex};
  auto& found = latest[where.name()];
  if (!found || found->status() != EAI_INPROGRESS) {
    found = std::make_shared<lookup>(where);
  }
  return found;
}

} // namespace

received<std::vector<socket_address>> resolve(const endpoint& where, const deadline& limit) {
  const auto pending = lookup_of(where);
  while (pending->status() == EAI_INPROGRESS) {
    if (limit.milliseconds_left() == 0) {
      return no_reply(outcome::unreachable, "its name was not resolved in time");
    }
    poll(nullptr, 0, check_interval);
  }
  if (const int error = pending->status()) {
    return no_reply(outcome::unreachable, gai_strerror(error));
  }
  return pending->addresses();
}

} // namespace troupe::app::whois
