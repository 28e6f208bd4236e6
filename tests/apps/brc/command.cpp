#include "apps/support/process.hpp"
#include "support/catch.hpp"
#include "support/temp_folder.hpp"

#include <algorithm>
#include <csignal>

namespace troupe::test {
namespace {

/// Runs `troupe brc` on `text` in each way that the text can reach the workers.
void for_each_route(const std::string& text, const std::vector<std::string>& flags,
                    const std::function<void(const outcome&)>& check) {
  const temp_folder folder;
  const auto path = folder.write("rows.txt", text);
  const std::vector<std::string> routes[] = {{path, "-j", "1"},
                                             {"-", "-j", "8"},
                                             {path, "--local-nodes", "2"},
                                             {path, "--local-nodes", "2", "--shared-files"},
                                             {"-", "--local-nodes", "2"}};
  for (auto arguments : routes) {
    const std::string_view input = arguments.front() == "-" ? text : std::string_view{};
    arguments.insert(arguments.begin(), "brc");
    arguments.append_range(flags);
    CAPTURE(arguments);
    check(run(arguments, input));
  }
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) {
    all += text;
  }
  return all;
}

TEST_CASE("the challenge's samples match byte for byte") {
  const auto data = outside_data();
  if (!data) {
    return;
  }
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator{*data + "/1brc/samples"}) {
    if (auto path = entry.path(); path.extension() == ".out") {
      CAPTURE(path);
      const auto expected = read_file(path);
      CHECK(run({"brc", path.replace_extension(".txt")}).out == expected);
      ++count;
    }
  }
  CHECK(count == 12);
  CHECK_THAT(run({"brc", *data + "/1brc/weather_stations.csv", "--precision", "4"}).out,
             contains(", Jakarta=-6.1750/-6.1750/-6.1750, "));
}

TEST_CASE("a file, a pipe and nodes give one result") {
  const auto text = "Log\r\ncity\ttemp\r\n" +
                    repeated("Riga\t2,0\r\n\"Riga\"\t3,000000001\r\n\r\nBern\t-7\r\n", 60'000);
  for_each_route(text, {"--format", "csv", "--precision", "9", "--quiet"},
                 [](const outcome& result) {
                   CHECK(result.out == "station,min,mean,max,count\n"
                                       "Bern,-7.000000000,-7.000000000,-7.000000000,60000\n"
                                       "Riga,2.000000000,2.500000001,3.000000001,120000\n");
                   CHECK(result.err.empty());
                 });
}

TEST_CASE("the first bad line is the one reported, with its true number") {
  const auto good = repeated("Riga;2.0\n", 130'000);
  const auto text = "city;temp\n" + good + "Riga;first\n" + good + repeated("Riga;later\n", 9);
  for_each_route(text, {}, [](const outcome& result) {
    CHECK(result.status == 1);
    CHECK(result.out.empty());
    CHECK_THAT(result.err, contains(":130002: \"first\" is not a number"));
  });
  for_each_route(text, {"--skip-bad"}, [](const outcome& result) {
    CHECK(result.out == "{Riga=2.0/2.0/2.0}\n");
    CHECK_THAT(result.err, contains("skipped 10 bad lines") && contains(":130002: ") &&
                               contains(":260006: ") && !contains(":260007: "));
  });
}

TEST_CASE("a bad line ends the job while its pipe is still open") {
  process brc{{"brc", "-"}};
  brc.write(repeated("Riga;2.0\n", 10'000) + "Riga;x\n");
  CHECK_THAT(brc.wait().err, contains(":10001: "));
}

TEST_CASE("what is no file of rows is refused") {
  const temp_folder folder;
  CHECK_THAT(run({"brc", folder.path()}).err, contains("folder"));
  CHECK_THAT(run({"brc", folder.path("absent")}).err, contains("absent: No such file"));
  const auto endless = folder.write("endless", "Riga;2.0\nR");
  std::filesystem::resize_file(endless, 10'000'000'000);
  const auto result = run({"brc", endless});
  CHECK(result.status == 1);
  CHECK_THAT(result.err, contains("endless:2: the line at byte 9 is longer than 16 MiB"));
}

TEST_CASE("a file that shrinks while it is read is an error") {
  const temp_folder folder;
  const auto path = folder.write("rows.txt", "city;temp\n" + repeated("Riga;2.0\n", 10'000));
  // Lines of zeros take no disk, and far longer to read than the file takes to cut.
  std::fstream file{path, std::ios::in | std::ios::out | std::ios::binary};
  for (std::int64_t i = 1; i <= 2000; ++i) {
    file.seekp(i * 8'000'000).put('\n').flush();
  }
  process brc{{"brc", path, "--skip-bad", "-j", "1"}};
  brc.await_err("header");
  std::filesystem::resize_file(path, 1000);
  const auto result = brc.wait();
  CHECK(result.status == 1);
  CHECK(result.out.empty());
  CHECK_THAT(result.err, contains("shrank"));
}

TEST_CASE("an output file does not take the place of a closed standard error") {
  const temp_folder folder;
  run({"-c", R"("$0" gen brc --rows 3 --stats -o "$1" 2>&-)", command_path(), folder.path("rows")},
      {}, {.program = "sh"});
  CHECK(std::ranges::count(read_file(folder.path("rows")), '\n') == 3);
}

TEST_CASE("wrong usage exits with 2") {
  const std::vector<std::string> mistakes[] = {{},
                                               {"brc"},
                                               {"brc", "-", "-j", "0"},
                                               {"brc", "-", "--precision", "10"},
                                               {"brc", "-", "--columns", "1"},
                                               {"brc", "-", "--delimiter", "ab"},
                                               {"brc", "-", "--format", "xml"},
                                               {"gen", "brc"},
                                               {"gen", "brc", "--rows", "1", "--stations", "0"}};
  for (const auto& arguments : mistakes) {
    CAPTURE(arguments);
    const auto result = run(arguments);
    CHECK(result.status == 2);
    CHECK(result.out.empty());
    CHECK(!result.err.empty());
  }
  CHECK(run({"--version"}).out.starts_with("troupe "));
}

TEST_CASE("Ctrl-C exits with 130 and prints no result") {
  process brc{{"brc", "-"}};
  brc.write("city;temp\n" + repeated("Riga;2.0\n", 10'000));
  brc.await_err("header");
  brc.signal(SIGINT);
  const auto result = brc.wait();
  CHECK(result.status == 130);
  CHECK(result.out.empty());
}

TEST_CASE("a full disk is a failure, and a closed pipe is none") {
  const auto full = run({"brc", "-"}, "a;1\n", {.output_file = "/dev/full"});
  CHECK(full.status == 1);
  CHECK_THAT(full.err, contains("No space left"));

  process endless{{"gen", "brc", "--rows", "1e12"}};
  endless.await_out("\n");
  endless.close_output();
  const auto result = endless.wait();
  CHECK(result.status == 0);
  CHECK(result.err.empty());
}

TEST_CASE("a terminal gets a progress bar, and --stats go to standard error") {
  process slow{{"gen", "brc", "--rows", "1e12", "-o", "/dev/null"}, {.terminal = true}};
  slow.await_out("%");
  slow.signal(SIGINT);
  CHECK(slow.wait().status == 130);

  const auto result = run({"brc", "-", "--stats"}, "a;1\na;2\n");
  CHECK(result.out == "{a=1.0/1.5/2.0}\n");
  CHECK_THAT(result.err, contains("rows: 2 ") && contains("worker 1"));
}

TEST_CASE("gen brc writes the same bytes for a seed at any worker count") {
  const auto generate = [](const std::string& seed, const std::string& workers) {
    return run({"gen", "brc", "--rows", "70k", "--stations", "50", "--seed", seed, "-j", workers})
        .out;
  };
  const auto text = generate("7", "1");
  CHECK(std::ranges::count(text, '\n') == 70'000);
  CHECK((text == generate("7", "8")));
  CHECK((text != generate("8", "1")));
  CHECK(std::ranges::count(run({"brc", "-"}, text).out, '=') == 50);
}

TEST_CASE("gen brc takes stations from a file, and fills a size with whole rows") {
  const temp_folder folder;
  const auto stations = folder.write("stations.csv", "# means\r\nRiga;7.0\r\nDallol;35\r\n");
  const auto path = folder.path("rows.txt");
  REQUIRE(run({"gen", "brc", "--bytes", "3MB", "--stations", stations, "-o", path}).status == 0);
  const auto text = read_file(path);
  CHECK((text.size() <= 3'000'000 && text.size() > 2'999'980 && text.ends_with('\n')));
  CHECK_THAT(run({"brc", path, "--precision", "0"}).out, contains("/35/") && contains("/7/"));
  CHECK_THAT(run({"gen", "brc", "--rows", "1", "--stations", folder.write("bad", "a;1\nb\n")}).err,
             contains("bad:2: "));
}

} // namespace
} // namespace troupe::test
