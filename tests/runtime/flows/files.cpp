// Reading and writing lines.

#include "runtime/samples.hpp"
#include "support/catch.hpp"
#include "support/events.hpp"
#include "support/temp_folder.hpp"

#include <troupe/lines.hpp>
#include <troupe/map_reduce.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

namespace troupe::test {
namespace {

namespace fs = std::filesystem;
using texts = std::vector<std::string>;
using line_step = std::function<std::string(const std::string&)>;

TEST_CASE("lines takes files as people save them, as a flow and as a range") {
  const temp_folder folder;
  const std::string huge(3 << 20, 'x');
  const std::pair<std::string, texts> samples[] = {
      {"", {}},
      {"\xEF\xBB\xBF", {}},
      {"\n", {""}},
      {"a\n\nb", {"a", "", "b"}},
      {"\xEF\xBB\xBFone\r\ntwo\r\n\r\nth\rree\r", {"one", "two", "", "th\rree"}},
      {"a\n" + huge + "\nb\n", {"a", huge, "b"}}};
  for (const auto& [bytes, expected] : samples) {
    const auto input = lines(folder.write("in", bytes));
    CHECK((input.collect() == expected));
    CHECK((read_all(input) == expected));
  }
  CHECK(lines({folder.write("a", "1"), folder.write("b", ""), folder.write("c", "\xEF\xBB\xBFz\n")})
            .collect() == texts{"1", "z"});
  CHECK_THROWS_WITH(lines(folder.path("absent")).collect(), contains("absent"));
  CHECK_THROWS_WITH(lines(folder.write("wide", "\xFF\xFEx")).collect(), contains("UTF-16"));
}

TEST_CASE("every line of a large input counts once") {
  const temp_folder folder;
  std::string text = "\xEF\xBB\xBF";
  for (int line = 0; line < 1000; ++line) {
    text += std::string(1000, 'x') + '\n';
  }
  const auto counts = map_combine<std::size_t, int>(
      lines(texts(40, folder.write("in", text))),
      [](const std::string& line, auto& emit) { emit(line.size(), 1); }, std::plus{});
  CHECK((counts == std::vector<std::pair<std::size_t, int>>{{1000, 40'000}}));
}

TEST_CASE("the lines of a short file run at the same time") {
  const temp_folder folder;
  counter running;
  const line_step meet = [&](const std::string& line) { return running.meet(4), line; };
  lines(folder.write("in", "a\nb\nc\nd")).map(meet).write_lines(folder.path("out"), {.workers = 4});
  CHECK(read_file(folder.path("out")) == "a\nb\nc\nd\n");
}

TEST_CASE("a pipe's line comes out at once, and the wait for the next can be cancelled") {
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  REQUIRE(write(ends[1], "first\n", 6) == 6);
  channel<std::string> out{1};
  const auto running = start(lines("/dev/fd/" + std::to_string(ends[0])).to(out));
  CHECK(out.pop() == "first");
  running.cancel();
  CHECK_THROWS_AS(running.wait(), cancelled);
  close(ends[0]);
  close(ends[1]);
}

TEST_CASE("a timeout holds while the calling thread has the last rows") {
  const auto one_line = from(texts{std::string(1 << 20, 'x')});
  const options soon{.timeout = seconds{0.05}};
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  CHECK_THROWS_AS(one_line.write_lines("/dev/fd/" + std::to_string(ends[1]), soon), timed_out);
  close(ends[0]);
  close(ends[1]);
  const auto waits = [](int&, const std::string&, const std::stop_token& stop) {
    await_stop(stop);
  };
  CHECK_THROWS_AS(one_line.reduce(0, waits, soon), timed_out);
}

TEST_CASE("a timeout holds while standard output is stalled") {
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  std::fflush(stdout);
  const int saved = dup(STDOUT_FILENO);
  dup2(ends[1], STDOUT_FILENO);
  bool ended = false;
  try {
    from(texts{std::string(1 << 20, 'x')}).write_lines("-", {.timeout = seconds{0.05}});
  } catch (const timed_out&) {
    ended = true;
  }
  dup2(saved, STDOUT_FILENO);
  CHECK(ended);
  CHECK((fcntl(ends[1], F_GETFL) & O_NONBLOCK) == 0);
  std::ranges::for_each(std::array{ends[0], ends[1], saved}, close);
}

TEST_CASE("a named pipe is written once it has a reader, and the wait for one can time out") {
  const temp_folder folder;
  const std::string path = folder.path("pipe");
  REQUIRE(mkfifo(path.c_str(), 0600) == 0);
  CHECK_THROWS_AS(from(texts{"a"}).write_lines(path, {.timeout = seconds{0.05}}), timed_out);
  for (const texts& rows : {texts{"a", "b"}, texts{}}) {
    const std::jthread writer{[&] { from(rows).write_lines(path); }};
    CHECK(lines(path).collect() == rows);
  }
}

TEST_CASE("write_lines leaves the whole file or none") {
  const temp_folder folder;
  const std::string path = folder.write("in", std::string(400'000, 'x') + "\nbad\n");
  const auto rewritten = [&](const line_step& fn) { return lines(path).map(fn); };
  const auto failing =
      rewritten([](const auto& line) { return line == "bad" ? throw boom{1} : line; });
  CHECK(boom_from([&] { failing.write_lines(folder.path("new")); }) == 1);
  CHECK(boom_from([&] { failing.write_lines(path); }) == 1);
  CHECK(std::distance(fs::directory_iterator{folder.path()}, {}) == 1);
  CHECK(fs::file_size(path) == 400'005);

  const auto shortened = rewritten([](const auto& line) { return line.substr(0, 1); });
  fs::permissions(path, fs::perms::owner_all);
  fs::create_symlink(path, folder.path("link"));
  shortened.write_lines(folder.path("link"));
  CHECK(read_file(path) == "x\nb\n");
  CHECK(fs::status(path).permissions() == fs::perms::owner_all);

  CHECK_THROWS_WITH(shortened.write_lines(folder.path("absent/out")), contains("absent/out"));
  CHECK_THROWS_WITH(shortened.write_lines("/dev/full"), contains("No space"));
}

TEST_CASE("write_lines puts tabs between fields") {
  const temp_folder folder;
  from(std::vector{std::tuple{"a", 'b', -3, 0.1}}).write_lines(folder.path("out"));
  CHECK(read_file(folder.path("out")) == "a\tb\t-3\t0.1\n");
}

} // namespace
} // namespace troupe::test
