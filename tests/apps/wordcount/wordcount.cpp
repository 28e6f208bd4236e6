// troupe wordcount and troupe gen text, as users run them.

#include "apps/support/process.hpp"
#include "support/catch.hpp"
#include "support/temp_folder.hpp"

#include <algorithm>
#include <csignal>
#include <map>
#include <random>

namespace troupe::test {
namespace {

using arguments = std::vector<std::string>;

/// What `troupe wordcount - FLAGS` prints for `text`.
std::string counted(std::string_view text, arguments flags = {}) {
  flags.insert(flags.begin(), {"wordcount", "-"});
  const outcome result = run(flags, text);
  CHECK(result.err.empty());
  CHECK(result.status == 0);
  return result.out;
}

std::string counted_serially(const std::string& text) {
  std::map<std::string, long> counts;
  std::istringstream words{text};
  for (std::string word; words >> word;) {
    ++counts[word];
  }
  std::vector<std::pair<std::string, long>> rows(counts.begin(), counts.end());
  std::ranges::stable_sort(rows, std::greater{}, &std::pair<std::string, long>::second);
  std::string table;
  for (const auto& [word, count] : rows) {
    table += word + '\t' + std::to_string(count) + '\n';
  }
  return table;
}

std::string generated(arguments flags) {
  flags.insert(flags.begin(), {"gen", "text"});
  return run(flags).out;
}

TEST_CASE("words come by count, then by bytes") {
  CHECK(counted("b a\tb\r\n\xC3\xA9 Z\v\fa b") == "b\t3\na\t2\nZ\t1\n\xC3\xA9\t1\n");
  CHECK(counted("\xEF\xBB\xBFto be to\n", {"--top", "1"}) == "to\t2\n");
  CHECK(counted("").empty());
  CHECK(counted(" \n ").empty());
}

TEST_CASE("any bytes give what a serial count gives") {
  const unsigned seed = GENERATE(range(0U, 8U));
  CAPTURE(seed);
  std::mt19937 random{seed};
  const std::string_view letters{"aa\0\xFF\x08\x0E\x1F!", seed % 2 == 0 ? 8U : 3U};
  const auto word_size = std::array{2U, 7U, 20U, 3000U}[seed / 2];
  std::string text(600'000 + seed, ' ');
  for (char& byte : text) {
    byte = random() % word_size == 0 ? " \t\n\v\f\r"[random() % 6]
                                     : letters[random() % letters.size()];
  }
  CHECK((counted(text, {"-j", std::array{"1", "2", "8"}[seed % 3]}) == counted_serially(text)));
}

TEST_CASE("many files, and one huge line, count as one text") {
  const temp_folder folder;
  const std::string text = generated({"--bytes", "2M"});
  std::string line = text;
  std::ranges::replace(line, '\n', ' ');
  line.pop_back();
  const std::string expected = counted_serially(line + ' ' + text);
  const arguments files{"wordcount", folder.write("a", line), folder.write("b", ""),
                        folder.write("c", text)};
  CHECK((run(files).out == expected));

  const std::string top = run({"wordcount", files[1], files[3], "--top", "100"}).out;
  CHECK(std::ranges::count(top, '\n') == 100);
  CHECK(expected.starts_with(top));
}

TEST_CASE("nodes count as one machine does") {
  const temp_folder folder;
  const std::string text = generated({"--bytes", "3M"}) + "Some-Words-Of-More-Than-15-Bytes Straße";
  arguments call{"wordcount", folder.write("text", text)};
  const std::string flag = GENERATE("--quiet", "--shared-files", "--unicode");
  const std::string expected = counted(text, {flag == "--unicode" ? flag : "--quiet"});
  call.insert(call.end(), {"--local-nodes", "2", flag});
  CHECK((run(call, "", {.environment = {"XDG_CONFIG_HOME=" + folder.path()}}).out == expected));
}

TEST_CASE("a word over 1 MiB is refused with its place") {
  const temp_folder folder;
  const std::string longest(1 << 20, 'x');
  CHECK((counted(longest + " a") == "a\t1\n" + longest + "\t1\n"));
  arguments call{"wordcount", folder.write("long.txt", "a\nb\nc " + longest + "x d\n")};
  if (GENERATE(false, true)) {
    call.emplace_back("--unicode");
  }
  const outcome result = run(call);
  CHECK(result.status == 1);
  CHECK(result.out.empty());
  CHECK_THAT(result.err, contains("long.txt:3:"));
}

TEST_CASE("the --unicode flag finds words by Unicode's rules, and folds their case") {
  CHECK(counted("Straße, STRASSE! (don't) Don't… 3.14 — ΣΟΦΟΣ\u00A0σοφος 你好世界",
                {"--unicode"}) == "don't\t2\nstrasse\t2\nσοφοσ\t2\n3.14\t1\n世界\t1\n你好\t1\n");
  const outcome broken = run({"wordcount", "--unicode", "-"}, "good\ncaf\xE9\n");
  CHECK(broken.status == 1);
  CHECK_THAT(broken.err, contains(":2:") && contains("not UTF-8"));
}

TEST_CASE("CSV and JSON are escaped, and no word opens as a formula") {
  const std::string text = "=1+1 =1+1 a,\"b\" \\\x01";
  CHECK(counted(text, {"--format", "csv"}) == "word,count\n'=1+1,2\n\\\x01,1\n\"a,\"\"b\"\"\",1\n");
  CHECK(counted(text, {"--format", "json"}) == R"([
  {"word": "=1+1", "count": 2},
  {"word": "\\\u0001", "count": 1},
  {"word": "a,\"b\"", "count": 1}
]
)");
  CHECK(counted("", {"--format", "json"}) == "[\n]\n");
}

TEST_CASE("a word cannot act on a terminal") {
  const temp_folder folder;
  const outcome shown =
      run({"wordcount", "--quiet", folder.write("a", "\x1B[2J")}, "", {.terminal = true});
  CHECK_THAT(shown.out, contains("[2J\t1") && !contains("\x1B[2J"));
}

TEST_CASE("a failed count prints no result") {
  const temp_folder folder;
  const std::string good = folder.write("good", "a b");
  const outcome missing = run({"wordcount", good, folder.path("absent")});
  CHECK((missing.status == 1 && missing.out.empty()));
  CHECK_THAT(missing.err, contains("absent"));
  CHECK_THAT(run({"wordcount", folder.write("wide", "\xFF\xFEx")}).err, contains("UTF-16"));
  CHECK(run({"wordcount", good}, "", {.output_file = "/dev/full"}).status == 1);
  CHECK(run({"wordcount"}).status == 2);

  process waiting{{"wordcount", "-"}};
  waiting.write(std::string(4 << 20, '\n'));
  waiting.signal(SIGINT);
  const outcome interrupted = waiting.wait();
  CHECK((interrupted.status == 130 && interrupted.out.empty()));
}

TEST_CASE("gen text writes seeded Zipf text of the size asked for") {
  const std::string text = generated({"--rows", "5000", "--words", "300"});
  CHECK(std::ranges::count(text, '\n') == 5000);
  CHECK((text == generated({"--rows", "5000", "--words", "300", "-j", "1"})));
  CHECK((text != generated({"--rows", "5000", "--words", "300", "--seed", "2"})));

  std::vector<double> counts;
  std::istringstream table{counted_serially(text)};
  for (std::string word; table >> word;) {
    table >> counts.emplace_back();
  }
  REQUIRE(counts.size() == 300);
  CHECK((counts[9] / counts[99] > 8 && counts[9] / counts[99] < 12));

  const std::string sized = generated({"--bytes", "300k"});
  CHECK((sized.size() == 300'000 && sized.back() == '\n'));
}

} // namespace
} // namespace troupe::test
