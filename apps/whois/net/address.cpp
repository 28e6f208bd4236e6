#include "whois/net/address.hpp"

#include "common/text.hpp"

#include <netinet/in.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace troupe::app::whois {

namespace {

/// The addresses whose first `bits` are those of `start`.
struct block {
  std::array<std::uint8_t, 16> start;
  int bits;

  [[nodiscard]] bool holds(const std::uint8_t* address) const {
    const auto whole = static_cast<std::size_t>(bits / 8);
    return std::equal(address, address + whole, start.begin()) &&
           (bits % 8 == 0 || (address[whole] ^ start.at(whole)) >> (8 - bits % 8) == 0);
  }
};

// RFC 6890.
constexpr block special_v4[] = {
    {{0}, 8},         {{10}, 8},       {{100, 64}, 10},      {{127}, 8},
    {{169, 254}, 16}, {{172, 16}, 12}, {{192, 0, 0}, 24},    {{192, 0, 2}, 24},
    {{192, 168}, 16}, {{198, 18}, 15}, {{198, 51, 100}, 24}, {{203, 0, 113}, 24},
    {{224}, 3},
};
constexpr block global_v6{{0x20}, 3};
constexpr block special_v6[] = {{{0x20, 0x01}, 23}, {{0x20, 0x01, 0x0d, 0xb8}, 32}};

/// Blocks in which an IPv4 address follows the prefix: mapped, NAT64 and 6to4.
constexpr block wrappers[] = {
    {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff}, 96},
    {{0, 0x64, 0xff, 0x9b}, 96},
    {{0x20, 0x02}, 16},
};

bool is_in_none(const auto& blocks, const std::uint8_t* address) {
  return std::ranges::none_of(blocks, [&](const block& each) { return each.holds(address); });
}

} // namespace

std::string endpoint::name() const {
  return (host.contains(':') ? "[" + host + "]" : host) + ":" + port;
}

std::optional<endpoint> endpoint_of(protocol speaks, const std::string& address) {
  static const RE2 form{
      R"((?:(https?|whois)://)?(?:([a-z0-9_][a-z0-9_.-]*)|\[([0-9a-f:.]+)\])(?::([1-9]\d{0,4}))?(/[!-~]*)?)"};
  endpoint found;
  std::string bracketed;
  std::string path;
  if (!RE2::FullMatch(ascii_lower(address), form, &found.scheme, &found.host, &bracketed,
                      &found.port, &path) ||
      (!found.port.empty() && std::stoi(found.port) > 65535) ||
      found.scheme.starts_with("http") != (speaks == protocol::rdap) ||
      (speaks == protocol::whois && path.size() > 1)) {
    return std::nullopt;
  }
  found.host += bracketed;
  if (speaks == protocol::whois) {
    found.scheme = "whois";
  }
  if (found.port.empty()) {
    found.port = found.scheme == "https" ? "443" : found.scheme == "http" ? "80" : "43";
  }
  return found;
}

bool is_public(const sockaddr& address) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(&address);
  if (address.sa_family == AF_INET) {
    return is_in_none(special_v4, bytes + offsetof(sockaddr_in, sin_addr));
  }
  if (address.sa_family != AF_INET6) {
    return false;
  }
  bytes += offsetof(sockaddr_in6, sin6_addr);
  for (const auto& wrapper : wrappers) {
    if (wrapper.holds(bytes)) {
      return is_in_none(special_v4, bytes + wrapper.bits / 8);
    }
  }
  return global_v6.holds(bytes) && is_in_none(special_v6, bytes);
}

std::optional<std::string> redirect_fault(const endpoint& from, const std::optional<endpoint>& to,
                                          chosen_by chooser) {
  if (!to) {
    return "redirected to something that is no web address";
  }
  if (from.scheme == "https" && to->scheme != "https") {
    return "redirected from https to http";
  }
  if (chooser == chosen_by::user && *to != from) {
    return "redirected away from --rdap-server, to " + to->name();
  }
  return std::nullopt;
}

answer not_public(const endpoint& named) {
  return failed(outcome::forbidden, "sent on to " + named.name() + ", which is no public address");
}

} // namespace troupe::app::whois
