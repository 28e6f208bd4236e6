// A libFuzzer target for everything that parses what a registry sends.

#include "common/text.hpp"
#include "whois/replies/rdap_reply.hpp"
#include "whois/replies/whois_reply.hpp"

#include <cstdlib>

namespace {

using namespace troupe::app;
using namespace troupe::app::whois;

void require(bool holds) {
  if (!holds) {
    std::abort();
  }
}

verdict checked(const answer& read) {
  const auto& found = read.found;
  require((read.ended == outcome::answered) == (found.status != verdict::unknown));
  require(found.expires.empty() || found.expires.size() == 10);
  require(found.status != verdict::unknown || !found.reason.empty());
  for (const auto& text : {found.registrant, found.registrar, found.reason, read.referral}) {
    require(text.size() < 300 && terminal_text(text) == text);
  }
  return found.status;
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string bytes{data, size};
  const std::string domain = size % 4 == 0 ? "xn--bcher-kva.de" : "example.com";
  checked(read_root_reply(bytes, "com"));
  if (checked(read_whois_reply(bytes, domain)) == verdict::available) {
    // Whatever says "no record" must not outvote a record or a refusal.
    require(checked(read_whois_reply("Creation Date: 2001-02-03\n\n" + bytes, domain)) !=
            verdict::available);
    require(checked(read_whois_reply("Too many queries.\n\n" + bytes, domain)) !=
            verdict::available);
  }
  for (const long status : {200, 400, 404}) {
    const http_reply reply{.status = status, .body = bytes, .url = "/domain/" + domain};
    require(checked(read_rdap_reply(reply, domain)) != verdict::available || status == 404);
  }
  for (const auto& [suffix, url] : read_bootstrap(bytes)) {
    require(url.starts_with("http"));
  }
  return 0;
}
