#include "whois/settings.hpp"

#include "common/command.hpp"
#include "common/text.hpp"
#include "whois/names/domains.hpp"
#include "whois/net/address.hpp"

#include <algorithm>
#include <charconv>

namespace troupe::app::whois {

namespace {

double number_in(const std::string& text, double least, double most, const std::string& wanted) {
  double number = 0;
  const auto* end = text.data() + text.size();
  const auto read = std::from_chars(text.data(), end, number);
  if (read.ec != std::errc{} || read.ptr != end || !(number >= least && number <= most)) {
    throw usage_error{quoted_excerpt(text) + " is not " + wanted};
  }
  return number;
}

server pinned(protocol speaks, const std::string& address) {
  if (!endpoint_of(speaks, address)) {
    throw usage_error{quoted_excerpt(address) + (speaks == protocol::rdap
                                                     ? " is not an http:// or https:// URL"
                                                     : " is not HOST or HOST:PORT")};
  }
  return {speaks, address, chosen_by::user};
}

} // namespace

void settings::declare(flags& to) {
  to.text({"FILE", "",
           "A word, a domain or a URL on each line, or a CSV file; - for standard input", true},
          path);
  to.list({"--tld", "com,cn", "Try each word under these TLDs (default: com)"}, tlds_);
  to.text({"--column", "C", "Read this column: a number, or a name in the header row"},
          list.column);
  to.text({"--encoding", "NAME", "The list's encoding, such as GBK or UTF-16 (default: UTF-8)"},
          list.encoding);
  to.choice({"--format", "FORMAT", "text (the default), csv or jsonl"}, format,
            {"text", "csv", "jsonl"});
  to.list({"--only", "VERDICT", "Print only available, registered, reserved, invalid or unknown"},
          only_);
  to.text({"--resume", "FILE", "Keep verdicts in this journal, and ask only about what it lacks"},
          resume);
  to.toggle("--keep-going", "Call names unknown if their server cannot be reached", keep_going);
  to.custom({"--rate", "N", "Queries a second for each host, 0 for no cap (default: adaptive)"},
            [this](const std::string& text) {
              rate = number_in(text, 0, 1e9, "a number of queries a second");
            });
  to.custom({"--timeout", "SECONDS", "The time that one query may take (default: 10)"},
            [this](const std::string& text) {
              timeout = number_in(text, 0.01, 3600, "a number of seconds from 0.01 to 3600");
            });
  to.toggle("--registrar", "Ask a taken name's registrar who holds it", servers.asks_registrars);
  to.text({"--bootstrap", "URL|FILE", "The list of RDAP servers (default: IANA's)"},
          bootstrap_source);
  to.custom(
      {"--whois-root", "HOST:PORT", "Names each TLD's WHOIS server (default: IANA's)"},
      [this](const std::string& text) { servers.root = pinned(protocol::whois, text).address; });
  to.custom(
      {"--rdap-server", "URL", "Send every query here, and contact nothing else"},
      [this](const std::string& text) { servers.pinned_rdap = pinned(protocol::rdap, text); });
  to.custom(
      {"--whois-server", "HOST:PORT", "Send every query here, and contact nothing else"},
      [this](const std::string& text) { servers.pinned_whois = pinned(protocol::whois, text); });
}

std::vector<std::string> settings::tlds() const {
  std::vector<std::string> plain;
  for (const auto& typed : tlds_) {
    const auto tld = plain_tld(typed);
    if (tld.empty()) {
      throw usage_error{"--tld: " + quoted_excerpt(typed) + " cannot be a TLD"};
    }
    if (std::ranges::count(plain, tld) == 0) {
      plain.push_back(tld);
    }
  }
  return plain;
}

std::vector<verdict> settings::only() const {
  std::vector<verdict> wanted;
  for (const auto& typed : only_) {
    const auto named = verdict_named(ascii_lower(typed));
    if (!named) {
      throw usage_error{"--only: " + quoted_excerpt(typed) +
                        " is not available, registered, reserved, invalid or unknown"};
    }
    wanted.push_back(*named);
  }
  return wanted;
}

} // namespace troupe::app::whois
