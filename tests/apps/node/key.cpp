// Promise 11: only a holder of the cluster key gets in.

#include "apps/node/machine.hpp"
#include "support/catch.hpp"

namespace troupe::test {
namespace {

namespace fs = std::filesystem;

/// As release 0.1 wrote it. It guards nothing, and every later release must open it.
constexpr std::string_view sample_key = R"(-----BEGIN PRIVATE KEY-----
MIGHAgEAMBMGByqGSM49AgEGCCqGSM49AwEHBG0wawIBAQQgVkaN8evaYjXT5jXL
zHkW4Org6TeCujqGcDL358Qx/Q6hRANCAASuoV2KqtVaHS/pYC3cy9QDGnWoNTu5
x/wXj3LyyIJTeB5ngQ9pxaBFA3nqYvPVqKzGW35FOyyBUheP+/jTLv43
-----END PRIVATE KEY-----
-----BEGIN CERTIFICATE-----
MIIBITCBx6ADAgECAgEBMAoGCCqGSM49BAMCMBkxFzAVBgNVBAMMDnRyb3VwZSBj
bHVzdGVyMCAXDTcwMDEwMTAwMDAwMFoYDzk5OTkxMjMxMjM1OTU5WjAZMRcwFQYD
VQQDDA50cm91cGUgY2x1c3RlcjBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABK6h
XYqq1VodL+lgLdzL1AMadag1O7nH/BePcvLIglN4HmeBD2nFoEUDeepi89WorMZb
fkU7LIFSF4/7+NMu/jcwCgYIKoZIzj0EAwIDSQAwRgIhALWfN9nlQjRO9azWW//h
gqRQQXuKQRJKgDxHZmet9VLUAiEAgC2lLgxuq6MUSwKRfoMSBRNgB3iAnwgrrVTx
JUKvSDE=
-----END CERTIFICATE-----
)";

TEST_CASE("one machine needs no set-up: the key is made on first use, for its owner alone") {
  const machine one;
  node_process node{{}, one.here()};
  CHECK(fs::status(one.key()).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(one.troupe({"wordcount", "-", "--nodes", node.address()}).out == machine::counted);
}

TEST_CASE("keygen makes a key, says where, and never replaces one") {
  const machine one;
  CHECK(one.troupe({"keygen"}).out == one.key() + '\n');
  const std::string made = read_file(one.key());
  const outcome again = one.troupe({"keygen"});
  CHECK(again.status == 1);
  CHECK_THAT(again.err, contains("already exists"));
  CHECK(read_file(one.key()) == made);
  CHECK(one.troupe({"keygen", "--key", "other.key"}).status == 0);
  CHECK(read_file(one.folder.path("other.key")) != made);
}

TEST_CASE("a key in the documented format opens, also after a trip through another system") {
  const machine one;
  std::string with_crlf = "# the cluster key\r\n";
  for (const char byte : sample_key) {
    with_crlf += byte == '\n' ? std::string{"\r\n"} : std::string{byte};
  }
  node_process node{{"--key", one.folder.write("a.key", sample_key)}, one.here()};
  for (const std::string& key : {one.folder.path("a.key"), one.folder.write("b.key", with_crlf)}) {
    CHECK(one.troupe({"wordcount", "-", "--nodes", node.address(), "--key", key}).out ==
          machine::counted);
  }
}

TEST_CASE("a wrong, missing, unreadable or damaged key gets a message that says so") {
  const machine server;
  const machine client;
  node_process node{{}, server.here()};
  for (const auto& [key, message] :
       {std::pair{client.folder.write("wrong", sample_key), "wrong cluster key"},
        std::pair{client.folder.path("none"), "is missing"},
        std::pair{client.folder.path("wrong/below"), "cannot read the cluster key"},
        std::pair{client.folder.write("cut", sample_key.substr(0, 300)), "is not a cluster key"}}) {
    const outcome refused =
        client.troupe({"wordcount", "-", "--nodes", node.address(), "--key", key});
    CHECK(refused.status == 1);
    CHECK(refused.out.empty());
    CHECK_THAT(refused.err, contains(message));
  }
}

TEST_CASE("a server with a self-signed certificate, as a node's is, does not pass for a registry") {
  const machine one;
  node_process node{{}, one.here()};
  const outcome refused =
      run({"whois", "-", "--rdap-server", "https://" + node.address()}, "example\n", one.here());
  CHECK(refused.status == 1);
  CHECK(refused.out.empty());
  CHECK_THAT(refused.err, contains("certificate"));
}

TEST_CASE("a node on another address than loopback never invents a key") {
  const machine one;
  const outcome refused = one.troupe({"node", "--listen", "0.0.0.0:0"});
  CHECK(refused.status == 1);
  CHECK_THAT(refused.err, contains("scp") && contains("troupe keygen"));
  CHECK(!fs::exists(one.key()));
}

} // namespace
} // namespace troupe::test
