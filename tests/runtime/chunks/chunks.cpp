#include <troupe/chunks.hpp>

#include "support/catch.hpp"
#include "support/temp_folder.hpp"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <any>
#include <csignal>
#include <deque>
#include <random>
#include <thread>

using troupe::chunk;
using troupe::chunks;
using troupe::test::contains;
using troupe::test::temp_folder;

static_assert(std::ranges::input_range<const chunks>);

namespace {

/// The same bytes as a file or, from a thread, through a named pipe.
class input {
public:
  input(const std::string& bytes, bool piped) {
    if (!piped) {
      folder_.write("in", bytes);
      return;
    }
    std::signal(SIGPIPE, SIG_IGN);
    mkfifo(path().c_str(), 0600);
    writer_ = std::jthread{[this, bytes] { folder_.write("in", bytes); }};
  }

  [[nodiscard]] std::string path() const { return folder_.path("in"); }

private:
  temp_folder folder_;
  std::jthread writer_;
};

std::vector<chunk> all_of(const chunks& range) {
  std::vector<chunk> all;
  std::ranges::copy(range, std::back_inserter(all));
  return all;
}

std::string joined(const chunks& range) {
  std::string all;
  for (const std::string_view text : range) {
    all += text;
  }
  return all;
}

/// What a chunk is after a trip to another node.
chunk shipped(const chunk& sent) {
  std::any wire;
  auto out = [&wire](const auto& value) { wire = value; };
  auto in = [&wire]<class Value>(Value& value) { value = std::any_cast<Value>(wire); };
  sent.save(out);
  chunk received;
  received.load(in);
  return received;
}

} // namespace

TEST_CASE("chunks are whole lines, in order, and know their place") {
  const bool piped = GENERATE(false, true);
  const std::string breaks = GENERATE("\n", troupe::white_space);
  std::mt19937 random{7};
  for (int round = 0; round < 40; ++round) {
    std::string bytes(random() % 600, 'x');
    for (char& c : bytes) {
      c = random() % (2 + round) == 0 ? " \n"[random() % 2] : c;
    }
    const input in{bytes, piped};
    std::string seen;
    for (const auto& each : chunks{in.path(), {.size = 1 + round * 3, .breaks = breaks}}) {
      REQUIRE(each.offset() == std::ssize(seen));
      REQUIRE(each.size() > 0);
      const auto line = 1 + std::ranges::count(seen, '\n');
      REQUIRE(each.line_at(each.offset()) == line);
      REQUIRE(shipped(each).line_at(each.offset()) == line);
      REQUIRE(shipped(each).text() == each.text());
      seen += each.text();
      REQUIRE((seen == bytes || breaks.contains(seen.back())));
    }
    REQUIRE(seen == bytes);
  }
}

TEST_CASE("a run is refused exactly when it is longer than the limit") {
  const bool piped = GENERATE(false, true);
  const std::string tail = GENERATE("", "\nmore\n");
  for (int before = 1; before < 45; ++before) {
    const std::string lines(before, '\n');
    const input fits{lines + std::string(20, 'x') + tail, piped};
    CHECK(joined(chunks{fits.path(), {.longest = 20}}).size() == before + 20 + tail.size());
    const input over{lines + std::string(21, 'x') + tail, piped};
    CHECK_THROWS_WITH(joined(chunks{over.path(), {.longest = 20}}),
                      over.path() + ':' + std::to_string(before + 1) + ": the line at byte " +
                          std::to_string(before) + " is longer than 20 bytes");
  }
}

TEST_CASE("an endless line is refused") {
  CHECK_THROWS_WITH(joined(chunks{"/dev/zero", {.longest = 1 << 20}}), contains("1 MiB"));
}

TEST_CASE("a long line comes whole, and lines are counted in large inputs") {
  const auto bytes = std::string(100'000, '\n') + std::string(3 << 20, 'x') + "\nend";
  const input in{bytes, GENERATE(false, true)};
  const auto all = all_of(chunks{in.path()});
  CHECK(std::ranges::max(all, {}, &chunk::size).size() > 3 << 20);
  CHECK(all.back().line_at(std::ssize(bytes) - 1) == 100'002);
}

TEST_CASE("more files than can be open are read in turn") {
  const temp_folder folder;
  std::deque<std::filesystem::path> paths{folder.write("empty", "")};
  for (int i = 0; i < 200; ++i) {
    paths.emplace_back(folder.write(std::to_string(i), std::to_string(i)));
  }
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit low{64, limit.rlim_max};
  setrlimit(RLIMIT_NOFILE, &low);
  const auto all = all_of(chunks{paths});
  setrlimit(RLIMIT_NOFILE, &limit);
  REQUIRE(all.size() == 200);
  CHECK(all[137].text() == "137");
  CHECK(all[137].file() == paths[138]);
  CHECK(chunks{paths}.size_hint() == 200);
  CHECK(joined(chunks{paths[2]}) == "1");
  CHECK(joined(chunks{{folder.path("1"), folder.path("2")}}) == "12");
}

TEST_CASE("the head is not used up") {
  const input in{"one\rtwo\rthree\r", GENERATE(false, true)};
  chunks range{in.path(), {.size = 4}};
  CHECK(range.head(6).text() == "one\rtw");
  range.break_at("\r");
  const auto all = all_of(range);
  REQUIRE(all.size() == 3);
  CHECK(all[2].text() == "three\r");
  CHECK(all[2].line_at(8) == 3);
}

TEST_CASE("an open pipe gives a lone line at once, and a stop ends the wait for the next") {
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  REQUIRE(write(ends[1], "one\ntw", 6) == 6);
  std::stop_source stop;
  const bool by_option = GENERATE(false, true);
  const chunks range{"/dev/fd/" + std::to_string(ends[0]),
                     {.until = by_option ? stop.get_token() : std::stop_token{}}};
  auto at = range.begin(by_option ? std::stop_token{} : stop.get_token());
  CHECK(at->text() == "one\n");
  CHECK_FALSE(range.size_hint());
  const std::jthread stopper{[&stop] { stop.request_stop(); }};
  CHECK(++at == range.end());
  close(ends[0]);
  close(ends[1]);
}

TEST_CASE("a missing file and a folder are named") {
  const temp_folder folder;
  CHECK_THROWS_WITH(joined(chunks{folder.path("no")}), contains("/no: No such file"));
  CHECK_THROWS_WITH(joined(chunks{folder.path()}), contains("is a folder"));
}

TEST_CASE("a file that shrinks is an error, also while it is mapped") {
  const input in{std::string(4 << 20, '\n'), false};
  const auto all = all_of(chunks{in.path(), {.size = 2 << 20}});
  const auto shrink_and_read = [&in](std::string_view text) {
    std::filesystem::resize_file(in.path(), 100);
    CHECK(text.back() == '\0');
  };
  CHECK_THROWS_WITH(all[0].lend(shrink_and_read), contains("shrank"));
  CHECK_THROWS_WITH(all[1].text(), contains("shrank"));
}

TEST_CASE("a location is read from an equal copy under the root, and nowhere else") {
  const temp_folder driver;
  const temp_folder node;
  const auto outside = driver.write("in", "one\ntwo\n");
  const auto before = std::filesystem::current_path();
  std::filesystem::current_path(driver.path());
  const auto sent = all_of(chunks{"in", {.size = 4, .shared = true}}).back();
  std::filesystem::current_path(before);
  troupe::share_files_under(node.path());

  CHECK_THROWS_WITH(shipped(sent).text(), contains("No such file"));
  node.write("in", "one\ntwo\nthree\n");
  CHECK_THROWS_WITH(shipped(sent).text(), contains("14 bytes, not 8"));
  node.write("in", "one\nTWO\n");
  CHECK_THROWS_WITH(shipped(sent).text(), contains("differs in content"));
  node.write("in", "one\ntwo\n");
  CHECK(shipped(sent).text() == "two\n");
  CHECK(shipped(sent).line_at(4) == 2);

  CHECK_THROWS_WITH(shipped(*chunks{outside, {.shared = true}}.begin()).text(),
                    contains("outside"));
  std::filesystem::remove(node.path("in"));
  std::filesystem::create_symlink(outside, node.path("in"));
  CHECK_THROWS_WITH(shipped(sent).text(), contains("outside"));
}
