// `troupe node` with the command as its driver.

#include "apps/node/machine.hpp"
#include "support/catch.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>

namespace troupe::test {
namespace {

/// A plain TCP connection to a node of this test.
class stranger {
public:
  stranger(const node_process& node, std::string_view says) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    address.sin_port = htons(
        static_cast<std::uint16_t>(std::stoi(node.address().substr(node.address().find(':') + 1))));
    REQUIRE(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0);
    REQUIRE(send(socket_, says.data(), says.size(), MSG_NOSIGNAL) == std::ssize(says));
  }
  stranger(const stranger&) = delete;
  ~stranger() { close(socket_); }

private:
  int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
};

/// A field of /proc/ID/stat, numbered as in proc(5). Empty if the process is gone.
std::string stat_field(pid_t id, int number) {
  std::istringstream fields{read_file("/proc/" + std::to_string(id) + "/stat")};
  std::string field;
  for (int at = 0; at < number; ++at) {
    fields >> field;
  }
  return field;
}

long cpu_ticks(pid_t id) {
  return std::stol(stat_field(id, 14)) + std::stol(stat_field(id, 15));
}

long resident_mebibytes(pid_t id) {
  return std::stol(stat_field(id, 24)) * sysconf(_SC_PAGESIZE) >> 20;
}

bool comes_to_rest(pid_t id) {
  return eventually([id] {
    const long before = cpu_ticks(id);
    std::this_thread::sleep_for(std::chrono::milliseconds{200});
    return cpu_ticks(id) == before;
  });
}

std::vector<pid_t> children_of(pid_t parent) {
  std::vector<pid_t> found;
  for (const auto& entry : std::filesystem::directory_iterator{"/proc"}) {
    const pid_t id = std::atoi(entry.path().filename().c_str());
    if (id > 0 && stat_field(id, 4) == std::to_string(parent)) {
      found.push_back(id);
    }
  }
  return found;
}

TEST_CASE("brc and wordcount print the same on nodes, and --stats shows each node") {
  const machine one;
  REQUIRE(one.troupe({"gen", "brc", "--rows", "200k", "-o", "rows.txt"}).status == 0);
  node_process a{{}, one.here()};
  node_process b{{}, one.here()};
  const std::string both = a.address() + ',' + b.address();
  for (const std::string app : {"brc", "wordcount"}) {
    const std::string expected = one.troupe({app, "rows.txt"}).out;
    REQUIRE(!expected.empty());
    CHECK(one.troupe({app, "rows.txt", "--nodes", both, "--shared-files"}).out == expected);
    CHECK(one.troupe({app, "rows.txt", "--local-nodes", "2"}).out == expected);
    const outcome shipped = one.troupe({app, "rows.txt", "--nodes", both, "--stats"});
    CHECK(shipped.out == expected);
    CHECK_THAT(shipped.err, contains("node " + a.address() + ": ") &&
                                contains("node " + b.address() + ": ") && contains("items, busy") &&
                                contains("bytes sent") && contains("0 re-runs"));
  }
}

TEST_CASE("a node reads shared files under its root only, and only a copy that matches") {
  const machine driver;
  const temp_folder root;
  const std::string outside = driver.folder.write("words.txt", "to be to\n");
  node_process node{{"--root", root.path()}, driver.here()};
  const auto count = [&](const std::string& path) {
    return driver.troupe({"wordcount", path, "--nodes", node.address(), "--shared-files"});
  };
  CHECK_THAT(count(outside).err, contains("outside this node's root"));
  CHECK_THAT(count("words.txt").err, contains("No such file") && contains(node.address()));
  root.write("words.txt", "to be\n");
  CHECK_THAT(count("words.txt").err, contains("it has 6 bytes, not 9"));
  root.write("words.txt", "to me to\n");
  CHECK_THAT(count("words.txt").err, contains("differs in content"));
  root.write("words.txt", "to be to\n");
  CHECK(count("words.txt").out == machine::counted);
  CHECK(driver.troupe({"wordcount", root.path("words.txt"), "--local-nodes", "1", "--shared-files"})
            .out == machine::counted);
}

TEST_CASE("a node reads more shared files than it may have open") {
  const machine one;
  for (int file = 0; file < 2000; ++file) {
    one.folder.write(std::to_string(file) + ".txt", "word\n");
  }
  launch shell = one.here();
  shell.program = "sh";
  const outcome end =
      run({"-c", R"(ulimit -n 40; exec "$0" wordcount *.txt --local-nodes 1 -j 1 --shared-files)",
           command_path()},
          {}, shell);
  CHECK(end.err.empty());
  CHECK(end.out == "word\t2000\n");
}

TEST_CASE("a node serves two drivers, and neither spins nor drops them when strangers call") {
  const machine one;
  const machine other;
  node_process node{{}, one.here()};
  const std::vector<std::string> count{"wordcount", "-", "--nodes", node.address()};
  process first{count, one.here()};
  process second{count, one.here()};
  std::string many;
  for (int line = 0; line < 300'000; ++line) {
    many += "to be\n";
  }
  first.write(many); // More than a pipe holds, so both are connected afterwards.
  second.write(many);

  const stranger silent{node, ""};
  const stranger half_a_hello{node, "\x16\x03\x01"};
  const stranger browser{node, "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"};
  stranger{node, ""}; // NOLINT(bugprone-unused-raii): a health check hangs up at once.
  CHECK_THAT(other.troupe(count).err, contains("wrong cluster key"));
  CHECK(comes_to_rest(node.id()));

  for (process* driver : {&first, &second}) {
    driver->write("to\n");
    driver->close_input();
    const outcome end = driver->wait();
    CHECK(end.out == "to\t300001\nbe\t300000\n");
    CHECK(end.err.empty());
  }
  node.signal(SIGTERM);
  CHECK(node.wait().status == 0);
}

TEST_CASE("a driver that is killed or interrupted leaves its node idle, with its memory freed") {
  const int signal = GENERATE(SIGKILL, SIGINT);
  const machine one;
  node_process node{{}, one.here()};
  process driver{{"wordcount", "-", "--nodes", node.address()}, one.here()};
  const long at_first = resident_mebibytes(node.id());
  for (int word = 0; resident_mebibytes(node.id()) < at_first + 48;) {
    std::string words;
    while (words.size() < 1 << 20) {
      words += std::string(200, 'w') + std::to_string(++word) + '\n';
    }
    driver.write(words);
  }
  driver.signal(signal);
  CHECK(driver.wait().status == (signal == SIGINT ? 130 : -SIGKILL));
  CHECK(comes_to_rest(node.id()));
#ifndef __SANITIZE_ADDRESS__ // Its allocator holds freed memory back.
  CHECK(eventually([&] { return resident_mebibytes(node.id()) < at_first + 16; }));
#endif
  CHECK(one.troupe({"wordcount", "-", "--nodes", node.address()}).out == machine::counted);
}

TEST_CASE("a driver leaves no child process, however it ends") {
  const int signal = GENERATE(SIGKILL, SIGINT, SIGTERM, 0);
  const machine one;
  process driver{{"wordcount", "-", "--local-nodes", "2"}, one.here()};
  driver.write(std::string(1 << 20, '\n'));
  const std::vector<pid_t> children = children_of(driver.id());
  REQUIRE(children.size() == 2);
  driver.signal(signal);
  driver.close_input();
  driver.wait();
  for (const pid_t child : children) {
    CHECK(eventually(
        [child] { return stat_field(child, 3).empty() || stat_field(child, 3) == "Z"; }));
  }
}

TEST_CASE("wrong use of the node flags is named") {
  const machine one;
  node_process node{{}, one.here()};
  CHECK(one.troupe({"brc", "-", "--nodes", node.address(), "--local-nodes", "2"}).status == 2);
  CHECK(one.troupe({"wordcount", "-", "--nodes", "127.0.0.1:99999"}).status == 2);
  CHECK(one.troupe({"node", "--listen", ":"}).status == 2);
  CHECK_THAT(one.troupe({"node", "--listen", node.address()}).err, contains("already in use"));
  CHECK_THAT(one.troupe({"node", "--listen", "127.0.0.1:0", "--root", "none"}).err,
             contains("none: No such file"));
}

} // namespace
} // namespace troupe::test
