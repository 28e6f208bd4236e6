// The whole command, against mocks on the loopback interface.

#include "apps/support/process.hpp"
#include "support/catch.hpp"
#include "support/temp_folder.hpp"

#include "mock_server.hpp"

#include <sys/stat.h>

#include <atomic>
#include <csignal>
#include <map>

using namespace troupe::test;
using namespace std::chrono_literals;
using strings = std::vector<std::string>;
using ending = reply::ending;

namespace {

constexpr auto over_whois = mock_server::speaks::whois;
constexpr auto over_http = mock_server::speaks::http;

reply whois_registry(const std::string& name) {
  return name.starts_with("free") ? whois_free(name) : whois_taken(name);
}

reply rdap_registry(const std::string& name) {
  return name.starts_with("free") ? http(404) : rdap_taken(name);
}

std::string bootstrap_of(const std::string& tld, const mock_server& server) {
  return R"({"services":[[[")" + tld + R"("],[")" + server.url() + R"("]]]})";
}

std::string numbered(const std::string& stem, int count) {
  std::string lines;
  for (int i = 0; i < count; ++i) {
    lines += stem + std::to_string(i) + "\n";
  }
  return lines;
}

int occurrences(const std::string& text, const std::string& part) {
  int count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) {
    ++count;
  }
  return count;
}

/// Runs the command with mocks in place of its default servers, and a cache of its own.
struct sandbox {
  [[nodiscard]] strings arguments(const strings& flags) const {
    strings all{"whois",    "-",      "--format", "csv",          "--bootstrap",
                iana.url(), "--rate", "0",        "--whois-root", root.address()};
    all.append_range(flags);
    return all;
  }

  outcome check(const std::string& list, const strings& flags = {}) const {
    return run(arguments(flags), list, how);
  }

  temp_folder folder;
  launch how{.environment = {"XDG_CACHE_HOME=" + folder.path(), "XDG_CONFIG_HOME=" + folder.path(),
                             "no_proxy=*", "TERM=xterm", "NO_COLOR="}};
  mock_server whois{over_whois, whois_registry};
  mock_server rdap{over_http, rdap_registry};
  std::atomic<bool> offline = false;
  mock_server iana{over_http, [this](const std::string&) {
                     return offline ? http(502) : http(200, bootstrap_of("com", rdap));
                   }};
  mock_server root{over_whois, [this](const std::string& tld) {
                     return reply{"domain: " + tld + "\nwhois: " + whois.address() + "\n"};
                   }};
};

const std::string taken_cells = R"(registered,,"Mock Registrar, Inc.",2031-08-13,)";

} // namespace

TEST_CASE_METHOD(sandbox, "each word gets its row, and each domain is asked about once") {
  const auto result = check("free\n小米\nXiaomi\nhttp://www.xiaomi.com/\nnot valid\n",
                            {"--whois-server", whois.address(), "--tld", "com,.CN", "-j1"});
  CHECK(result.status == 0);
  CHECK_THAT(result.out, contains("word,domain,verdict,registrant,registrar,expires,reason\n"));
  CHECK_THAT(result.out, contains("\nfree,free.cn,available,,,,\n"));
  CHECK_THAT(result.out, contains("\n小米,xiaomi.com," + taken_cells + "\nXiaomi,xiaomi.com,"));
  CHECK_THAT(result.err, contains("2 available, 5 registered, 2 invalid\n"));
  CHECK(whois.names() == strings{"free.cn", "free.com", "xiaomi.cn", "xiaomi.com"});
  CHECK(iana.connections() + root.connections() + rdap.connections() == 0);
}

TEST_CASE_METHOD(sandbox, "rows come as text or JSON, filtered, and free names stand out") {
  CHECK(check("free\ntaken\n", {"--format", "jsonl", "--only", "available"}).out ==
        R"({"word":"free","domain":"free.com","verdict":"available","registrant":"",)"
        R"("registrar":"","expires":"","reason":""})"
        "\n");
  CHECK(check("小米\n", {"--format", "text"}).out ==
        "xiaomi.com                  registered  小米  Mock Registrar, Inc.  expires 2031-08-13\n");
  const mock_server slow{over_whois, [](const std::string& name) {
                           return name == "free.com" ? whois_free(name) : reply{"", ending::hang};
                         }};
  how.terminal = true;
  auto flags = arguments({"--format", "text", "--whois-server", slow.address()});
  flags[1] = folder.write("list", "free\nslow\n");
  process running{flags, how};
  CHECK_THAT(running.await_out("1/2 names"), contains("\x1b[1;32mfree.com"));
  running.signal(SIGINT);
  CHECK(running.wait().status == 130);
}

TEST_CASE_METHOD(sandbox, "a registry's text stays text") {
  const mock_server odd{over_whois, [](const std::string&) {
                          return reply{
                              "Domain: a.com\nRegistrant: =1+1\nRegistrar: \x1b]0;x\x07y\n"};
                        }};
  CHECK_THAT(check("a\n", {"--whois-server", odd.address()}).out,
             contains("a,a.com,registered,'=1+1,\"]0;x y\",,\n"));
}

TEST_CASE_METHOD(sandbox, "RDAP is routed by a bootstrap that is cached, and reuses connections") {
  CHECK(occurrences(check(numbered("taken", 20), {"-j1"}).out, taken_cells) == 20);
  CHECK(rdap.connections() == 1);
  CHECK(check("free\n").status == 0);
  CHECK(iana.requests().size() == 1);

  const auto cached = std::filesystem::directory_iterator{folder.path("troupe")}->path();
  last_write_time(cached, last_write_time(cached) - 25h);
  offline = true;
  const auto stale = check("free\n");
  CHECK_THAT(stale.out, contains("available"));
  CHECK_THAT(stale.err, contains("using an older copy"));
  CHECK(iana.requests().size() == 2);

  remove(cached);
  CHECK_THAT(check("free\n").err, contains("cannot download"));
  CHECK(check("free\n", {"--bootstrap", folder.write("dns.json", bootstrap_of("com", rdap))})
            .status == 0);
}

TEST_CASE_METHOD(sandbox, "a server that a reply names is never a loopback address") {
  const mock_server naming{
      over_http, [&](const std::string& name) {
        return name == "taken.com"
                   ? rdap_taken(name, rdap.url())
                   : http(302, "", "Location: " + rdap.url() + "domain/" + name + "\r\n");
      }};
  const auto bootstrap = folder.write("dns.json", bootstrap_of("com", naming));
  const auto result =
      check("free.cn\nfree2.cn\nfree\ntaken\n", {"--bootstrap", bootstrap, "--registrar"});
  CHECK(result.status == 3);
  CHECK(occurrences(result.out, "sent on to " + whois.address()) == 3);
  CHECK(occurrences(result.out, "sent on to " + rdap.address()) == 1);
  CHECK_THAT(result.out, contains(taken_cells));
  CHECK(root.names() == strings{"cn", "com"});
  CHECK_THAT(check("free\n", {"--rdap-server", naming.url()}).out, contains("redirected away"));
  CHECK(whois.connections() + rdap.connections() == 0);
}

TEST_CASE_METHOD(sandbox, "bad replies lose no name and make none available") {
  const auto protocol = GENERATE(as<mock_server::speaks>{}, over_whois, over_http);
  const std::string head =
      protocol == over_http ? "HTTP/1.1 404 X\r\nContent-Length: 9999999\r\n\r\n" : "No match.\n";
  const std::map<std::string, reply> faults{
      {"empty", {"", ending::close}},
      {"hang", {head, ending::hang}},
      {"drip", {head, ending::repeat, 20ms}},
      {"reset", {head, ending::reset}},
      {"flood", {head + std::string(300'000, '\n'), ending::repeat}},
      {"cut", {head.substr(0, protocol == over_http ? 20 : 8), ending::close}},
      {"garbage", {"\x01\xff\xfe<<>>\r\n\r\n", ending::close}},
      {"html", http(404, "<html>\nNot found\n</html>", "", "text/html")},
      {"loop", http(302, "", "Location: /domain/loop.com\r\n")},
  };
  // "hang.com" always hangs, and "hang.net" only at first.
  const mock_server faulty{
      protocol, [&, tries = std::map<std::string, int>{}](const std::string& name) mutable {
        if (name.ends_with(".net") && ++tries[name] > 1) {
          return protocol == over_http ? rdap_taken(name) : whois_taken(name);
        }
        return faults.at(name.substr(0, name.find('.')));
      }};
  // A run each, side by side, because a host with so many faults would be asked very slowly.
  std::map<std::string, process> runs;
  for (const auto& [name, fault] : faults) {
    const auto flags = protocol == over_http ? strings{"--rdap-server", faulty.url()}
                                             : strings{"--whois-server", faulty.address()};
    auto& started =
        runs.try_emplace(
                name, arguments({flags[0], flags[1], "--timeout", "0.5", "--tld", "com,net"}), how)
            .first->second;
    started.write(name);
    started.close_input();
  }
  for (auto& [name, running] : runs) {
    const auto result = running.wait();
    INFO(result.out << result.err);
    CHECK(result.status == 3);
    CHECK_THAT(result.out, contains(name + ".com,unknown,"));
    CHECK_THAT(
        result.out,
        contains(name + (name == "loop" && protocol == over_http ? ".net," : ".net,registered,")));
    CHECK(occurrences(result.out, "available") == 0);
  }
}

TEST_CASE_METHOD(sandbox, "Retry-After is obeyed, and WHOIS stands in when RDAP fails") {
  const mock_server busy{
      over_http, [tries = 0](const std::string& name) mutable {
        const std::string wait = name == "free.com" ? "Fri, 01 Jan 2100 00:00:00 GMT" : "1";
        return ++tries == 2 ? rdap_taken(name) : http(429, "", "Retry-After: " + wait + "\r\n");
      }};
  const strings flags{"--rdap-server", busy.url(), "--whois-server", whois.address()};
  CHECK_THAT(check("taken\n", flags).out, contains(taken_cells));
  CHECK(busy.requests().at(1).at - busy.requests().at(0).at >= 1s);
  CHECK_THAT(check("free\n", flags).out, contains("available"));
  CHECK(busy.requests().size() == 3);
  CHECK(whois.names() == strings{"free.com"});
}

TEST_CASE_METHOD(sandbox, "an unreachable server stops the job, unless it is to keep going") {
  const mock_server closed{over_whois, nullptr};
  process going{arguments({"--rdap-server", closed.url(), "--keep-going"}), how};
  going.write(numbered("name", 500));
  going.close_input();
  const auto stopped = check(numbered("name", 500), {"--whois-server", closed.address()});
  CHECK(stopped.status == 1);
  CHECK_THAT(stopped.err, contains("cannot reach " + closed.address()) && contains("--keep-going"));
  const auto kept = going.wait();
  CHECK(kept.status == 3);
  CHECK(occurrences(kept.out, ",unknown,,,,cannot reach") == 500);
}

TEST_CASE_METHOD(sandbox, "after Ctrl-C or kill -9, a resumed run asks only about the rest") {
  const int signal = GENERATE(SIGINT, SIGKILL);
  const mock_server stalling{over_http, [](const std::string& name) {
                               return name == "slow.com" ? reply{"", ending::hang}
                                                         : rdap_registry(name);
                             }};
  const auto journal = folder.path("journal");
  const std::string list = "free\ntaken\nslow\n";
  process first{
      arguments({"--rdap-server", stalling.url(), "--resume", journal, "--timeout", "600"}), how};
  first.write(list);
  first.close_input();
  first.await_out("free.com");
  first.await_out("taken.com");
  stalling.await(3);
  CHECK_THAT(check(list, {"--resume", journal}).err, contains("in use"));
  first.signal(signal);
  CHECK(first.wait().status == (signal == SIGINT ? 130 : -SIGKILL));

  const auto second = check(list, {"--resume", journal});
  CHECK(second.status == 0);
  CHECK(occurrences(second.out, taken_cells) == 2);
  CHECK(occurrences(second.out, "available") == 1);
  CHECK(rdap.names() == strings{"slow.com"});
}

TEST_CASE_METHOD(sandbox, "nodes give the same rows, at one pace for the whole job") {
  const auto list = numbered("free", 20) + numbered("taken", 21);
  const auto result = check(list, {"--local-nodes", "2", "--rate", "50", "--stats"});
  INFO(result.err);
  CHECK(result.status == 0);
  CHECK(occurrences(result.out, ",available,") == 20);
  CHECK(occurrences(result.out, taken_cells) == 21);
  const auto asked = rdap.requests();
  REQUIRE(asked.size() == 41);
  // 40 gaps of 20 ms. The first query may be late, but at a pace for each node it would be half.
  CHECK(asked.back().at - asked.front().at > 500ms);
}

TEST_CASE_METHOD(sandbox, "each worker, here or on a node, has a query under way at once") {
  const auto place = GENERATE(strings{}, strings{"--local-nodes", "2"});
  const mock_server silent{over_whois, [](const std::string&) { return reply{"", ending::hang}; }};
  auto flags = arguments({"--whois-server", silent.address(), "--timeout", "600"});
  flags.append_range(place);
  process running{flags, how};
  running.write(numbered("name", 200));
  running.close_input();
  silent.await(60);
  running.signal(SIGINT);
  CHECK(running.wait().status == 130);
  CHECK(silent.connections() == 60);
}

TEST_CASE_METHOD(sandbox, "a journal of version 1 opens whole") {
  const auto journal = folder.write("journal", R"({"journal":"troupe whois","version":1}
{"domain":"a.com","verdict":"available","registrant":"","registrar":"","expires":"","reason":""}
{"domain":"b.com","verdict":"unknown","registrant":"","registrar":"","expires":"","reason":"busy"}
{"domain":"b.com","verdict":"registered","registrant":"小米","registrar":"R","expires":"2030-01-02","reason":""}
{"domain":"c.com","verdict":"reserved","reason":"kept \"back\"","a later field":1}
{"domain":"d.com","verdict":"unknown","registrant":"","registrar":"","expires":"","reason":"busy"}
{"domain":"e.com","verdict":"avail)");
  for (int round = 0; round < 2; ++round) {
    CHECK(check("a\nb\nc\nd\ne\n", {"--resume", journal, "-j1"}).out ==
          "word,domain,verdict,registrant,registrar,expires,reason\n"
          "a,a.com,available,,,,\nb,b.com,registered,小米,R,2030-01-02,\n"
          "c,c.com,reserved,,,,\"kept \"\"back\"\"\"\nd,d.com," +
              taken_cells + "\ne,e.com," + taken_cells + "\n");
    CHECK(rdap.names() == strings{"d.com", "e.com"});
  }
}

TEST_CASE_METHOD(sandbox, "a file that is no journal is left as it is") {
  const std::string text =
      GENERATE("my\nwords", "one word", "{\"journal\":\"troupe whois\",\"version\":1}\n?\n{");
  const auto path = folder.write("file", text);
  CHECK(check("a\n", {"--resume", path}).status == 1);
  CHECK(read_file(path) == text);
}

strings by_name(const std::string& address) {
  return {"--whois-server", "localhost" + address.substr(address.find(':'))};
}

TEST_CASE_METHOD(sandbox, "a server may be given by name") {
  if (!read_file("/etc/hosts").contains("localhost")) {
    std::puts("SKIPPED: this machine has no name for itself");
    return;
  }
  CHECK_THAT(check("free\n", by_name(whois.address())).out, contains("free.com,available"));
}

TEST_CASE_METHOD(sandbox, "a server's name is resolved within the deadline") {
  const strings flags = by_name(whois.address());
  // glibc reads this file before its first look-up, so a pipe with no writer makes that hang.
  REQUIRE(mkfifo(folder.path("pipe").c_str(), 0600) == 0);
  how.environment.push_back("RESOLV_HOST_CONF=" + folder.path("pipe"));
  const auto result = check("free\n", {flags[0], flags[1], "--timeout", "0.05"});
  CHECK(result.status == 1);
  CHECK_THAT(result.err, contains("not resolved in time"));
}

TEST_CASE_METHOD(sandbox, "a mistyped TLD gets a note, as its rows may not be shown") {
  CHECK_THAT(check("free\n", {"--tld", "com,cmo", "--only", "available"}).err,
             contains("--tld: no registry takes names under .cmo"));
}

TEST_CASE_METHOD(sandbox, "wrong usage and a full disk are errors") {
  for (const auto& flags :
       {strings{"--rate", "-1"}, strings{"--only", "free"}, strings{"--tld", "a b"},
        strings{"--rdap-server", rdap.address()}, strings{"--encoding", "x"}}) {
    const auto result = check("a\n", flags);
    CHECK(result.status == 2);
    CHECK_THAT(result.err, contains(flags[0]));
  }
  CHECK(check("").status == 0);
  how.output_file = "/dev/full";
  CHECK(check("a\n").status == 1);
}
