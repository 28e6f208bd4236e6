#include "support/catch.hpp"
#include "support/temp_folder.hpp"
#include "whois/replies/dates.hpp"
#include "whois/replies/prose.hpp"
#include "whois/replies/rdap_reply.hpp"
#include "whois/replies/whois_reply.hpp"
#include "whois/unicode.hpp"

#include "mock_server.hpp"

#include <re2/re2.h>

#include <sstream>

using namespace troupe::app::whois;
namespace test = troupe::test;

namespace {

/// The verdict, or "throttled".
std::string label(const answer& read) {
  return std::string{read.ended == outcome::throttled ? "throttled" : name_of(read.found.status)};
}

void check_all(const std::string& expected, std::initializer_list<const char*> replies) {
  for (const auto* reply : replies) {
    INFO(reply);
    CHECK(label(read_whois_reply(reply, "example.com")) == expected);
  }
}

std::string rdap(long status, const std::string& body,
                 const std::string& type = "application/rdap+json") {
  return label(read_rdap_reply({status, type, body, 0, "/domain/example.com"}, "example.com"));
}

struct sample {
  std::string path, server, tld, domain, verdict, bytes;

  [[nodiscard]] answer read(std::string_view text) const {
    return path.starts_with("rdap/")
               ? read_rdap_reply({.status = 200, .body = std::string{text}}, domain)
               : read_whois_reply(text, domain);
  }
};

std::vector<sample> samples_in(const std::string& folder) {
  std::vector<sample> all;
  const auto index = test::read_file(folder + "/index.tsv");
  for (const auto line : lines_of(std::string_view{index}.substr(index.find('\n') + 1))) {
    std::istringstream cells{std::string{line}};
    auto& next = all.emplace_back();
    for (auto* cell : {&next.path, &next.server, &next.tld, &next.domain, &next.verdict}) {
      std::getline(cells, *cell, '\t');
    }
    next.bytes = test::read_file(folder + "/" + next.path);
    // Where the index does not say what was asked, it is the set's usual name for a free domain.
    if (next.domain.empty()) {
      RE2::PartialMatch(next.bytes, R"((?i)(u34jedzcq(?:\.\w+)+))", &next.domain);
    }
    next.domain = to_ascii(next.domain).value_or("u34jedzcq." + next.tld);
  }
  return all;
}

} // namespace

TEST_CASE("the ways to say no record are recognised") {
  check_all("available",
            {"No match for \"EXAMPLE.COM\".\r\n", "No matching record.\n", "No match!!\n",
             "Domain: example.com\nStatus: free\n", "NOT FOUND\n", "Domain not found.\n",
             "%ERROR:101: no entries found\n",
             "The queried object does not exist: DOMAIN NOT FOUND\n",
             "example.com is available for registration\n", "No Data Found\n",
             "% This domain name has not been registered.\n", "No such domain: example.com\n",
             "Domain Status: No Object Found\n", "\xEF\xBB\xBFNot found: example.com\n"});
}

TEST_CASE("a refusal in any wording is no verdict") {
  check_all("throttled",
            {"Queried interval is too short.\n",
             "Error: 55000000002 Connection refused; limit reached.\n", "WHOIS LIMIT EXCEEDED\n",
             "Please slow down.\nNo match for \"EXAMPLE.COM\".\n", "Your IP has been blocked\n",
             "No data found: quota used up\n", "查询过于频繁\n",
             "Service temporarily unavailable\n"});
  check_all("unknown",
            {"", " \r\n", "Hello\n", "No", "No match for \"EXAM",
             "Status: ", "Domain: example.com\n", "No match for \"OTHER.COM\".\n",
             "Domain: other.com\nStatus: free\n", "<html><body>\nNot found\n</body></html>",
             "HTTP/1.1 404\n\nNot Found\n", "Database error.\nNo entries found.\n",
             "No free slots are available\n", "If the domain is not found, it may be available.\n",
             "Backend not found\n", "No data available right now\n",
             "This TLD is not supported.\nNot found.\n"});
}

TEST_CASE("a message beside a no record puts it in doubt, and a legal notice does not") {
  check_all("throttled", {"Query limit exceeded. If you need more, write to us.\nNo match\n",
                          "Access denied under our terms of use\nNot found\n"});
  check_all("unknown", {"Whoa there, take a break\n\nNo entries found\n",
                        "No match\nYour access has been suspended for abuse\n",
                        "Domain: example.com\nexample.com is taken\nNo data found\n"});
  check_all("available", {"% Example WHOIS 2.1\n% All rights reserved.\n\nNot found\n\n"
                          "If too many queries are received, the service may refuse more.\n"
                          "Queries are logged, and what they return is given as it is. Nobody may\n"
                          "copy, store or sell it without our written consent.\n"});
}

TEST_CASE("only known boilerplate may stand beside a no record") {
  const std::string no_match = "No match for \"EXAMPLE.COM\".\n";
  const std::string terms =
      "TERMS OF USE: What this service returns is given as it is, and for lawful\n"
      "purposes alone. Nobody may copy, store or sell it without our written\n"
      "consent, which we may take back whenever we like.\n";
  const auto beside = [&](const std::string& line) {
    return std::vector{no_match + line + "\n", line + "\n\n" + no_match,
                       no_match + line + "\n" + terms, no_match + terms + line + "\n"};
  };
  for (const auto* message : {"This WHOIS server does not serve .com domains.",
                              "WHOIS queries from your network are restricted.",
                              "Warning: daily cap hit, results withheld",
                              "% WHOIS database is being reloaded",
                              "Your IP address has been greylisted by the registry.",
                              "This domain is held for a trademark holder.",
                              "This domain is in the grace period after deletion.",
                              "The registration of this domain name is not allowed.",
                              "Domain example.com is registered.",
                              "Registry data feed interrupted since 2026-01-02.",
                              "Note: zone transfer in progress",
                              "Sunrise applications only, see https://nic.example/sunrise.",
                              "Greylisted",
                              "% The registry database is read-only during migration",
                              "For information on this block, contact the registry.",
                              "Queries in violation of our terms are answered with no match.",
                              "Claimed by the registry",
                              "Welcome to the WHOIS server. Lookups resume at noon.",
                              "Die Domain ist gesperrt.",
                              "Name Server:",
                              "Available: 0",
                              "Error"}) {
    for (const auto& reply : beside(message)) {
      INFO(reply);
      CHECK(read_whois_reply(reply, "example.com").found.status != verdict::available);
    }
  }
  for (const auto* line :
       {"% This is the Example WHOIS server.",
        ">>> Last update of WHOIS database: 2026-01-02T03:04:05Z <<<",
        "Last updated on 2026-01-02T03:04:05Z", "% Timestamp: Fri Jan 02 03:04:05 2026",
        "% (c) 2026 Example Registry", "Query: example.com",
        "% https://nic.example/terms (in English)", "% Example Whois Service. Terms of use:",
        "For more information, please visit https://nic.example."}) {
    for (const auto& reply : beside(line)) {
      INFO(reply);
      CHECK(label(read_whois_reply(reply, "example.com")) == "available");
    }
  }
}

TEST_CASE("a no record that is cut off, vague or a field's value is no verdict") {
  check_all("unknown",
            {"No match for domain", "No match for the domain ", "The domain is free", "Available",
             "No match.\nWar", "Domain: example.com\nAvailable: 0\n", "Available:\n",
             "Domain example.com is registered.\nWHOIS data:\nNot found\n",
             "Domain Name: example.com\nName Server:\n  Not found\n", "Error 12: no data\n",
             "No information available\n"});
}

TEST_CASE("names that are kept back are not available") {
  check_all("reserved",
            {"This name is reserved by the registry.\nNo match.\n", "Status: RESERVED\n",
             "Domain not found.\n>>> This name is not available for registration\n",
             "This domain has been blocked by a DPML subscription.\n",
             "example.com is not available\n", "The domain you want to register is reserved\n"});
  check_all("invalid", {"Domain: example.com\nStatus: invalid\n", "Invalid domain name\n"});
  CHECK(label(read_whois_reply("No match for \"RESERVED.COM\".\n", "reserved.com")) == "available");
  CHECK(label(read_whois_reply("too-many.cn is free\n", "too-many.cn")) == "available");
}

TEST_CASE("a record outweighs the words around it, and gives its details") {
  const auto read =
      read_whois_reply("Domain name:\n    example.com\n\nRegistrant:\n    M\xFCller "
                       "\x1b[31mAG\n\nRegistrar: Not Found Ltd\nExpiry date: 03-Feb-2031\n"
                       "Whois Server: whois.example.net\n\nNot found.\n",
                       "example.com");
  CHECK(read.found == finding{verdict::registered, "Müller AG", "Not Found Ltd", "2031-02-03"});
  CHECK(read.referral == "whois.example.net");
  check_all("registered", {"Domain: example.com\nStatus: connect\n",
                           "Domain: example.com\nStatus: redemptionPeriod\nNo match\n"});
}

TEST_CASE("no beginning of a record is taken for a free name") {
  const auto whole = test::whois_taken("example.com").bytes;
  for (std::size_t size = 0; size <= whole.size(); ++size) {
    REQUIRE(read_whois_reply(whole.substr(0, size), "example.com").found.status !=
            verdict::available);
  }
}

TEST_CASE("dates become ISO dates") {
  for (const auto* text :
       {"2031-02-03T04:00:00Z", "2031/02/03", "2031. 02. 03.", "03.02.2031", "20310203",
        "03-Feb-2031", "Mon Feb 3 23:59:59 GMT 2031", "3rd February 2031", "February 3, 2031"}) {
    CHECK(iso_date(text) == "2031-02-03");
  }
  CHECK(iso_date("2031-02-30").empty());
  CHECK(iso_date("never").empty());
}

TEST_CASE("only RDAP's own 404 means no record") {
  CHECK(rdap(404, "") == "available");
  CHECK(rdap(404, R"({"errorCode":404,"title":"Not Found"})") == "available");
  CHECK(rdap(404, R"({"errorCode":404,"description":["Reserved by the registry"]})") == "reserved");
  CHECK(rdap(404, R"({"errorCode":404,"title":"Rate limit exceeded"})") == "throttled");
  CHECK(rdap(404, "<html>Not Found</html>", "text/html") == "unknown");
  CHECK(rdap(404, "404 page not found", "text/plain") == "unknown");
  CHECK(rdap(404, R"({"message":"no Route matched"})") == "unknown");
  CHECK(rdap(404, R"({"errorCode":404,"tit)") == "unknown");
  CHECK(rdap(429, "") == "throttled");
  CHECK(rdap(500, "") == "unknown");
  CHECK(rdap(200, "") == "unknown");
  CHECK(rdap(200, R"({"errorCode":404})") == "unknown");
  CHECK(rdap(200, R"({"objectClassName":"domain","entities":7,"events":[[]]})") == "registered");
  CHECK(rdap(200, std::string(100'000, '[')) == "unknown");
}

TEST_CASE("all that an RDAP 404 says must be recognised") {
  const auto with = [](const std::string& members) {
    return rdap(404, R"({"errorCode":404,)" + members + "}");
  };
  for (const std::string cause :
       {"Unknown TLD", "This server does not serve this TLD", "Query cap hit", "Path not found",
        "No RDAP service is available for this resource", "No route for GET /domain/example.com",
        "Domain is registered but its data is withheld", "Name is not allowed", "reserved",
        "other.com not found"}) {
    for (const std::string key : {"title", "description", "detail", "status", "reason"}) {
      CAPTURE(key, cause);
      CHECK(with('"' + key + "\":\"" + cause + '"') != "available");
      CHECK(with('"' + key + R"(":["Not found",")" + cause + "\"]") != "available");
    }
    CHECK(with(R"("remarks":[{"description":[")" + cause + "\"]}]") != "available");
  }
  CHECK(with(R"("error":{"cause":"unknown zone"})") == "unknown");
  for (
      const auto* members :
      {R"("title":"","description":[])", R"("title":"404 Not Found","status":404,"lang":"en")",
       R"("title":"Object not found","description":["example.com not found"])",
       R"("title":"NOT_FOUND","description":["No domain corresponding to example.com has been found"])",
       R"("title":"Error 404","description":"The requested domain does not exist.")",
       R"("notices":[{"title":"Terms of Service","description":["Be kind to this service."]}])"}) {
    INFO(members);
    CHECK(with(members) == "available");
  }
}

TEST_CASE("a 404 counts only where it ends a look-up of the domain") {
  const auto from = [](const char* url) {
    return label(read_rdap_reply({.status = 404, .url = url}, "example.com"));
  };
  CHECK(from("https://b.example/v2/domain/EXAMPLE.COM?lang=en") == "available");
  for (const auto* url :
       {"https://a.example/login?next=/domain/example.com", "https://example.com/",
        "https://a.example/domain/example.com.au", "https://a.example/blocked/example.com"}) {
    CHECK(from(url) == "unknown");
  }
}

TEST_CASE("the root names a WHOIS server, none, or no TLD") {
  CHECK(
      read_root_reply("domain: CN\n\nwhois: whois.nic.example\n\nsource: IANA\n", "cn").referral ==
      "whois.nic.example");
  CHECK(label(read_root_reply("domain: CN\nwhois:\n\nsource: IANA\n", "cn")) == "registered");
  CHECK(label(read_root_reply("domain: CN\n", "cn")) == "unknown");
  CHECK(label(read_root_reply("% This query returned 0 objects.\n", "zz")) == "invalid");
}

TEST_CASE("real replies: none falsely available, whole or cut off, and 97% right") {
  const auto data = test::outside_data();
  if (!data) {
    return;
  }
  const auto samples = samples_in(*data + "/registries");
  std::string misses;
  std::size_t right = 0;
  for (const auto& each : samples) {
    INFO(each.path);
    const auto found = each.read(each.bytes).found;
    if (name_of(found.status) == (each.verdict == "throttled" ? "unknown" : each.verdict)) {
      ++right;
    } else {
      misses += each.path + " " + std::string{name_of(found.status)} + " " + found.reason + "\n";
    }
    if (each.verdict != "available") {
      CHECK(found.status != verdict::available);
      for (std::size_t size = 1; size < each.bytes.size(); size += 1 + size / 4) {
        INFO(size);
        CHECK(each.read(each.bytes.substr(0, size)).found.status != verdict::available);
      }
    }
  }
  std::printf("%zu of %zu right\n%s", right, samples.size(), misses.c_str());
  CHECK(100 * right >= 97 * samples.size());
}
