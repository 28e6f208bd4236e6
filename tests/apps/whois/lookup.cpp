// Routing, pacing and the guards on addresses, step by step. Nothing here opens a connection.

#include "support/catch.hpp"
#include "whois/lookup/router.hpp"
#include "whois/net/address.hpp"
#include "whois/registries.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <cmath>
#include <set>

using namespace troupe::app::whois;

namespace {

const answer free_name = answered(verdict::available);
const answer refusal = failed(outcome::throttled, "throttled");

/// A pacer and its hosts in simulated time. A reply takes 50 ms.
struct simulation {
  using host = std::function<answer(const query&, double)>;

  explicit simulation(pacing settings = {}) : queue{settings, [](const std::string&) {}} {}

  void add(int count, const std::string& address = "a.example") {
    while (count-- > 0) {
      queue.add({added, std::to_string(added), {protocol::whois, address}});
      ++added;
    }
  }

  void run(const host& reply_to) {
    std::multimap<double, answer> replies;
    while (queue.next_release() || !replies.empty()) {
      const double due = queue.next_release().value_or(at(HUGE_VAL)).time_since_epoch().count();
      now = std::max(now, replies.empty() ? due : std::min(due, replies.begin()->first));
      if (!replies.empty() && replies.begin()->first <= now) {
        queue.take(replies.extract(replies.begin()).mapped(), at(now));
      } else {
        const auto asked = queue.release(at(now)).value();
        sent[asked.to.address].push_back(now);
        replies.emplace(now + 0.05, reply_to(asked, now))->second.id = asked.id;
        most_at_once = std::max(most_at_once, replies.size());
      }
    }
    ends = queue.take_concluded();
    REQUIRE(ends.size() == added);
  }

  [[nodiscard]] std::ptrdiff_t answers() const {
    return std::ranges::count(ends, outcome::answered, [](auto& each) { return each.last.ended; });
  }

  static instant at(double time) { return instant{seconds{time}}; }

  pacer queue;
  std::uint64_t added = 0;
  double now = 0;
  std::map<std::string, std::vector<double>> sent;
  std::size_t most_at_once = 0;
  std::vector<concluded> ends;
};

/// The usual ways for a server to allow `limit` queries a second.
std::function<bool(double)> limiter(const std::string& kind, double limit) {
  if (kind.ends_with("bucket")) {
    const double size = kind == "bucket" ? limit : std::max(limit / 10, 1.0);
    return [=, tokens = size, last = 0.0](double now) mutable {
      tokens = std::min(size, tokens + (now - std::exchange(last, now)) * limit);
      return tokens >= 1 && (tokens -= 1) >= 0;
    };
  }
  return [=, allowed = std::deque<double>{}](double now) mutable {
    const double start = kind == "sliding" ? now - 1 : std::floor(now + 0.3) - 0.3;
    std::erase_if(allowed, [&](double then) { return then < start; });
    return static_cast<double>(allowed.size()) < limit && (allowed.push_back(now), true);
  };
}

bool is_public_address(const char* text) {
  sockaddr_in four{};
  sockaddr_in6 six{};
  four.sin_family = AF_INET;
  six.sin6_family = AF_INET6;
  if (inet_pton(AF_INET, text, &four.sin_addr) == 1) {
    return is_public(reinterpret_cast<sockaddr&>(four));
  }
  REQUIRE(inet_pton(AF_INET6, text, &six.sin6_addr) == 1);
  return is_public(reinterpret_cast<sockaddr&>(six));
}

/// Looks one domain up. Each server, in the order in which it must be asked, gives its answer.
settled route(const std::string& domain, const directory& servers,
              const std::vector<std::pair<std::string, answer>>& script) {
  const std::vector domains{domain};
  router routes{domains, servers};
  router::steps next;
  routes.start(0, next);
  for (const auto& [address, said] : script) {
    REQUIRE(next.queries.size() == 1);
    const auto asked = std::exchange(next.queries, {}).front();
    REQUIRE(asked.to.address == address);
    CHECK((asked.to.chooser == chosen_by::reply) == address.starts_with("named"));
    routes.advance({asked, said}, next);
  }
  CHECK(next.queries.empty());
  REQUIRE(next.ends.size() == 1);
  return next.ends.front();
}

answer naming(const std::string& referral, const finding& found = {verdict::registered}) {
  return {.ended = outcome::answered, .found = found, .referral = referral};
}

} // namespace

TEST_CASE("an unknown limit is found, and most of it used") {
  const std::string kind = GENERATE("bucket", "small bucket", "sliding", "fixed");
  const auto [limit, names] =
      GENERATE(std::pair{100.0, 3000}, std::pair{20.0, 1000}, std::pair{1.0, 300});
  const double retry_after = GENERATE(0, 1);
  simulation job;
  job.add(names);
  job.run([&, allows = limiter(kind, limit)](const query&, double now) {
    auto said = allows(now) ? free_name : refusal;
    said.retry_after = retry_after;
    return said;
  });
  const auto refused = std::ssize(job.sent["a.example"]) - names;
  CAPTURE(kind, limit, retry_after, job.now, refused);
  CHECK(job.answers() == names);
  CHECK(names / job.now >= 0.8 * limit);
  CHECK(refused < names / (limit > 1 ? 20 : 10));
}

TEST_CASE("rates and workers are kept to") {
  const auto always_free = [](const query&, double) { return free_name; };
  simulation told{{.workers = 60, .rate = 4}};
  told.add(9);
  told.run(always_free);
  CHECK(told.sent["a.example"].back() == 2);

  simulation uncapped{{.workers = 7, .rate = 0}};
  uncapped.add(70);
  uncapped.run(always_free);
  CHECK(uncapped.most_at_once == 7);
  CHECK(uncapped.now < 0.55);

  simulation known;
  known.add(11, "whois.domain-registry.nl");
  known.run(always_free);
  CHECK(known.now > 10);
}

TEST_CASE(
    "a host that asks for a pause gets it, holds up no other, and is then asked faster again") {
  simulation job{{.workers = 1, .rate = 0}};
  job.add(1000);
  job.add(100, "b.example");
  job.run([](const query& asked, double now) {
    auto said = asked.to.address == "a.example" && now < 60 ? refusal : free_name;
    said.retry_after = 60;
    return said;
  });
  CHECK(job.sent["b.example"].back() < 6);
  CHECK(job.sent["a.example"].at(1) >= 60);
  CHECK(job.answers() == 1100);
  CHECK(job.now < 115);
}

TEST_CASE("a quota by the minute is waited out") {
  simulation job;
  job.add(300);
  job.run([used = std::map<int, int>{}](const query&, double now) mutable {
    return ++used[static_cast<int>(now / 60)] <= 100 ? free_name : refusal;
  });
  CHECK(job.answers() == 300);
  CHECK(job.sent["a.example"].size() < 360);
}

TEST_CASE("a host that never answers is asked little, and given up") {
  const auto ended = GENERATE(outcome::throttled, outcome::strange, outcome::unreachable);
  simulation job;
  job.add(30'000);
  job.run([&](const query&, double) { return failed(ended, "no"); });
  CHECK(job.sent["a.example"].size() < 20);
  CHECK(job.now < 30);
  CHECK(job.ends.back().last.ended == ended);
}

TEST_CASE("bad names among good ones cost only themselves") {
  const auto ended = GENERATE(outcome::throttled, outcome::strange);
  simulation job{{.rate = GENERATE(std::optional<double>{}, std::optional{0.0})}};
  job.add(1000);
  job.run([&](const query& asked, double) {
    return asked.id % 40 == 7 ? failed(ended, "no") : free_name;
  });
  CHECK(job.answers() == 975);
  CHECK(1000 / job.now > rate_range{}.first);
}

TEST_CASE("a run of odd names does not make a healthy host be given up") {
  const auto [first, odd] = GENERATE(std::pair{0U, 12U}, std::pair{20U, 20U}, std::pair{0U, 150U},
                                     std::pair{10U, 280U}, std::pair{200U, 100U});
  simulation job{{.rate = GENERATE(std::optional<double>{}, std::optional{0.0})}};
  job.add(300);
  std::set<std::string> asked_about;
  job.run([&, first = first, odd = odd](const query& asked, double) {
    asked_about.insert(asked.name);
    return std::stoul(asked.name) - first < odd ? failed(outcome::strange, "odd") : free_name;
  });
  CAPTURE(first, odd, job.now);
  CHECK(asked_about.size() == 300);
  CHECK(job.answers() == 300 - odd);
  CHECK((odd > 20 || job.now < 30));
}

TEST_CASE("a host that turns strange for good is given up") {
  simulation job;
  job.add(1000);
  job.run([](const query&, double now) {
    return now < 2 ? free_name : failed(outcome::strange, "no");
  });
  CHECK(job.now < 90);
  CHECK(std::ssize(job.sent["a.example"]) - job.answers() < 50);
}

TEST_CASE("names that fail once are all answered") {
  const auto ended = GENERATE(outcome::throttled, outcome::strange, outcome::unreachable);
  simulation job{{.rate = GENERATE(std::optional<double>{}, std::optional{0.0})}};
  job.add(100);
  job.run([&, tries = std::map<std::uint64_t, int>{}](const query& asked, double) mutable {
    return ++tries[asked.id] == 1 ? failed(ended, "no") : free_name;
  });
  CAPTURE(ended);
  CHECK(job.answers() == 100);
  // A host that refuses every other query is still asked about once a second.
  CHECK(200 / job.now > 0.9);
}

TEST_CASE("a host that allows a query every few seconds loses no name") {
  const double gap = GENERATE(1.5, 2, 5);
  simulation job;
  job.add(100);
  job.run([&, last = -gap](const query&, double now) mutable {
    return now - last >= gap ? (last = now, free_name) : refusal;
  });
  CAPTURE(gap);
  CHECK(job.answers() == 100);
  CHECK(job.now < 2 * 100 * gap);
  CHECK(job.sent["a.example"].size() < 150);
}

TEST_CASE("a domain goes to RDAP, then to the WHOIS server that the root names") {
  const directory servers{.rdap_servers = {{"uk", "uk"}, {"com", "com"}, {"co.uk", "co.uk"}},
                          .root = "root"};
  const auto down = failed(outcome::unreachable, "down");
  CHECK(route("a.co.uk", servers, {{"co.uk", free_name}}).found == free_name.found);
  CHECK(route("a.org.uk", servers, {{"uk", naming("named")}}).found.status == verdict::registered);
  CHECK(route("a.uk.com", servers, {{"whois.centralnic.com", free_name}}).found == free_name.found);
  CHECK(route("a.cn", servers, {{"root", naming("named")}, {"named", down}}).unreachable);
  CHECK(route("a.cn", servers, {{"root", naming("")}}).found.status == verdict::unknown);
  CHECK(route("a.com", servers, {{"com", down}, {"root", naming("named")}, {"named", free_name}})
            .found == free_name.found);
  CHECK(route("a.com", servers, {{"com", down}, {"root", naming("")}}).unreachable);
  CHECK_FALSE(route("a.com", servers, {{"com", refusal}, {"root", down}}).unreachable);
}

TEST_CASE("a registrar adds details, and never overrules the registry") {
  directory servers{.rdap_servers = {{"com", "com"}}, .asks_registrars = true};
  const finding registry{verdict::registered, "", "Registrar", "2031-01-01"};
  const auto with = [&](const answer& said) {
    return route("a.com", servers, {{"com", naming("named", registry)}, {"named", said}}).found;
  };
  CHECK(with(free_name) == registry);
  CHECK(with(failed(outcome::unreachable, "down")) == registry);
  CHECK(with(naming("named again", {verdict::registered, "Holder", "Other", "2040-01-01"})) ==
        finding{verdict::registered, "Holder", "Registrar", "2031-01-01"});
}

TEST_CASE("each registry is asked in its own way") {
  CHECK(whois_question("whois.verisign-grs.com", "a.com") == "domain a.com");
  CHECK(whois_question("whois.denic.de", "a.de") == "-T dn,ace a.de");
  CHECK(whois_question("whois.jprs.jp", "a.jp") == "a.jp/e");
  CHECK(whois_question("whois.notjprs.jp", "a.jp") == "a.jp");
}

TEST_CASE("only the Internet's addresses are public") {
  for (const auto* address :
       {"0.0.0.0", "10.1.2.3", "100.64.0.1", "127.8.8.8", "169.254.1.1", "172.31.255.255",
        "192.168.0.1", "224.0.0.1", "255.255.255.255", "::", "::1", "fe80::1", "fd00::1", "ff02::1",
        "::ffff:127.0.0.1", "64:ff9b::10.0.0.1", "2002:c0a8:1::"}) {
    INFO(address);
    CHECK_FALSE(is_public_address(address));
  }
  for (const auto* address :
       {"11.0.0.1", "172.32.0.1", "100.128.0.1", "2a00::1", "::ffff:11.0.0.1"}) {
    INFO(address);
    CHECK(is_public_address(address));
  }
}

TEST_CASE("server addresses and redirects are checked") {
  const auto url = [](const char* text) { return endpoint_of(protocol::rdap, text); };
  CHECK(url("HTTPS://A.example/v1/") == endpoint{"https", "a.example", "443"});
  CHECK(endpoint_of(protocol::whois, "[2001:db8::1]:4343")->name() == "[2001:db8::1]:4343");
  for (const auto* bad :
       {"a.example", "file:///a", "http://a@b.example/", "http://a.example:70000"}) {
    CHECK_FALSE(url(bad));
  }
  const auto from = url("https://a.example/").value();
  CHECK_FALSE(redirect_fault(from, url("https://b.example/"), chosen_by::directory));
  CHECK_FALSE(redirect_fault(from, url("https://a.example/v2/"), chosen_by::user));
  CHECK(redirect_fault(from, url("https://b.example/"), chosen_by::user));
  CHECK(redirect_fault(from, url("http://a.example/"), chosen_by::directory));
  CHECK(redirect_fault(from, url("ftp://a.example/"), chosen_by::directory));
}
