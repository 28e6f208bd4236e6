// Files as people save them: each gives the result of a clean one, or a message with the cause.

#include "apps/support/process.hpp"
#include "support/catch.hpp"

namespace troupe::test {
namespace {

using namespace std::string_literals;

struct form {
  std::string input;
  std::vector<std::string> flags{};
  /// A part of what standard error says.
  std::string message{};

  [[nodiscard]] outcome read() const {
    auto arguments = flags;
    arguments.insert(arguments.begin(), {"brc", "-"});
    return run(arguments, input);
  }
};

TEST_CASE("files as people save them give the result of a clean one") {
  const std::string rows = "Riga;2.0\nBern;-7.5\nRiga;31.0\n";
  const std::string wide = "1,Riga,x,2.0\n2,Bern,\"a, \"\"b\"\"\",-7.5\n3,Riga,,31\n";
  const form forms[] = {
      {rows},
      {"Riga;2.0\r\nBern;-7.5\nRiga;31.0"},
      {"Riga;2.0\rBern;-7.5\rRiga;31.0\r"},
      {"Riga;2.0\r\r\nBern;-7.5\rRiga;31.0\n\x1A"},
      {"\uFEFFRiga;2.0\n\uFEFFBern;-7.5\nRiga;31.0\n"},
      {"\n;\n \t\n" + rows + "\n\"\";\"\"\n;;;\n"},
      {"# Riga;5.0\n#notes\n" + rows + "  # later; more\n## Bern;1\n"},
      {std::string(100'000, '\n') + "Riga,2\nBern,-7.5\nRiga,31\n"},
      {"Riga\t2\nBern\t-7,5\nRiga\t31\n"},
      {"Riga|2\nBern|-7.5\nRiga|31\n"},
      {"Riga,\t2\nBern,\t-7.5\nRiga,\t31\n"},
      {"Riga,\"2,0\"\nBern,\"-7,5\"\nRiga,31\n"},
      {"Riga;2,000\nBern;-7,5\nRiga;3,1e1\n"},
      {"Riga;2,000\nBern;-7,500\nRiga;31,000\n", {"--decimal", "comma"}},
      {" Riga\u00A0; 2.0 \n\"Bern\" ;\" -7.5\"\n\"Riga\";+31;;\n"},
      {"Riga:2\nBern:-7.5\nRiga:31\n", {"--delimiter", ":"}},
      {"city;PM2.5\n" + rows + "city;PM2.5\n", {}, "skipped the header \"city;PM2.5\""},
      {"Report of 2025\n" + rows, {}, "skipped the title"},
      {"Log; 2025\ncity;temp\n" + rows, {}, "and 1 line above it"},
      {"Station;2025\n" + rows, {}, "header"},
      {"Log\nOrt;Wind\n" + rows, {}, "and 1 line above it"},
      {"k,v,tags\nRiga,2,a;1\nBern,-7.5,b;2\nRiga,31,c;3\n", {"--columns", "k,v"}, "header"},
      {"sep=;\n" + rows, {}, "skipped the title"},
      {"Riga, and Bern;\nSaved;2025-01-04\n;\nCity;°C\n" + rows, {}, "and 2 lines above it"},
      {wide, {"--columns", "2,4"}},
      {"id,city,note,temp\n" + wide, {"--columns", "2,4"}, "header"},
      {"City\nid,City,note,\"Temp, C\"\n" + wide, {"--columns", "city,\"temp, c\""}, "header"},
      {"id,city,note,2025\n" + wide, {"--columns", "2,2025"}, "header"},
      {"2;Riga\n-7,5;Bern\n31;Riga\n", {"--columns", "2,1"}},
      {rows + "Riga;?\n;4\n", {"--skip-bad"}, "skipped 2 bad lines"},
  };
  for (const auto& each : forms) {
    const auto result = each.read();
    INFO(each.input.substr(0, 200) << '\n' << result.err);
    CHECK(result.out == "{Bern=-7.5/-7.5/-7.5, Riga=2.0/16.5/31.0}\n");
    CHECK(result.status == 0);
    CHECK(result.err.empty() == each.message.empty());
    CHECK_THAT(result.err, contains(each.message));
  }
}

TEST_CASE("what is damaged or ambiguous gets its place and cause, and no result") {
  const std::string rows = "Riga;2.0\nBern;-7.5\n";
  const form forms[] = {
      {"Graz;2x.0\n" + rows, {}, ":1: \"2x.0\" is not a number"},
      {"Graz;2x,0\nRiga;2,0\n", {}, ":1: \"2x,0\""},
      {"Graz;n/a\n" + rows, {}, ":1: \"n/a\""},
      {"Riga;warm\n" + rows, {}, ":1: \"warm\""},
      {"Graz;\n" + rows, {}, ":1: the value is missing"},
      {"Graz 2.0\n" + rows, {}, ":1: \"Graz 2.0\" has no separator"},
      {"Graz;2x.0\nLinz;broken\n" + rows, {}, ":1: \"2x.0\""},
      {"Graz;error\n" + rows, {}, ":1: \"error\""},
      {"Graz 12\n" + rows, {}, ":1:"},
      {"k;v\nGraz;broken\n" + rows, {}, ":2: \"broken\""},
      {"k,v,note\na,1,\"see\nb,9,x\"\nb,2,x\n",
       {"--columns", "k,v", "--skip-bad"},
       ":2: a quote is not closed"},
      {"Riga\n" + rows, {}, ":1:"},
      {"city;temp\nGraz;2x\n" + rows, {}, ":2: \"2x\""},
      {"Graz;warm\n", {}, ":1:"},
      {"2.0;Riga\n", {}, "--columns 2,1"},
      {"a\rb\r", {"--skip-bad"}, "no line is a row"},
      {"Riga;2.0\rRiga;x\r", {}, ":2:"},
      {rows + ";1.0\n", {}, ":3: the name is missing"},
      {rows + "\"Riga;1.0\n", {}, ":3: a quote is not closed"},
      {rows + "\"Ri\"ga;1.0\n", {}, ":3: text follows"},
      {rows + "Riga;1,5\n", {}, ":3: \"1,5\" is not a number here"},
      {"Riga;2,500\nBern;7,250\n", {}, ":1: \"2,500\" is ambiguous"},
      {rows + "Riga;1e15\n", {}, ":3: \"1e15\" is out of range"},
      {rows + "Z\xFCrich;1.0\n", {}, ":3: the name in \"Z\\xfcrich;1.0\" is not UTF-8"},
      {rows + "Riga\0;1.0\n"s, {}, ":3: \"Riga\\x00;1.0\" holds a zero byte"},
      {rows + std::string(65'537, 'x') + ";1\n", {}, "longer than 64 KiB"},
      {"Log\nday,city,temp\nMon,Riga,2.0\n",
       {},
       ":3: \"Mon,Riga,2.0\" has 3 columns, not 2; pick two with --columns"},
      {"a,b,c\nx,1,2\nx,y,1,2\n", {"--columns", "a,b"}, ":3: \"x,y,1,2\" has 4 columns, not 3"},
      {"a,b,c\nx,1,2\n", {"--columns", "a,d"}, "there is no column \"d\" among the 3 in \"a,b,c\""},
      {"a,b,b\nx,1,2\n", {"--columns", "a,b"}, "more than one column \"b\""},
      {"x,1,2\n", {"--columns", "1,4"}, "no column \"4\""},
      {"1,x,2\n2,x,2\n#3,x,2\n", {"--columns", "2,3"}, ":3: \"#3,x,2\" is ambiguous"},
      {"\x1F\x8B\x08", {}, "compressed with gzip"},
      {"\xFF\xFER\0"s, {}, "UTF-16"},
      {"\x7F"
       "ELF\0\0\n"s +
           rows,
       {"--skip-bad"},
       "binary"},
  };
  for (const auto& each : forms) {
    const auto result = each.read();
    INFO(each.input.substr(0, 200));
    CHECK(result.out.empty());
    CHECK(result.status == 1);
    CHECK_THAT(result.err, contains(each.message));
  }
}

TEST_CASE("names are whole, and sorted by UTF-16 code unit") {
  CHECK(form{"\uFB01;1\n\U0001F30D;2\nz;3\n"}.read().out ==
        "{z=3.0/3.0/3.0, \U0001F30D=2.0/2.0/2.0, \uFB01=1.0/1.0/1.0}\n");
  CHECK(form{"Paris, TX;1,5\n5\" gauge;2\n"}.read().out ==
        "{5\" gauge=2.0/2.0/2.0, Paris, TX=1.5/1.5/1.5}\n");
  const std::string longest(65'536, 'x');
  CHECK(form{longest + ",1\n" + longest + ",2\n"}.read().out == '{' + longest + "=1.0/1.5/2.0}\n");
  const auto hashed = form{"a;1\nb;1\n#2;5\n"}.read();
  CHECK_THAT(hashed.out, contains("#2=5.0"));
  CHECK_THAT(hashed.err, contains("start with #"));
}

TEST_CASE("an input with no rows gives an empty result") {
  for (const auto* input : {"", "\n\n", "# nothing yet\n", "station;temperature\n"}) {
    CHECK(form{input}.read().out == "{}\n");
  }
  CHECK(form{"", {"--columns", "a,b", "--format", "json"}}.read().out == "[\n]\n");
}

TEST_CASE("csv and json have counts, and names stay text") {
  const std::string input = "=1+1;0.125\n\"a,\"\"b\";-1\n=1+1;1\n";
  CHECK(form{input, {"--format", "csv", "--precision", "2"}}.read().out ==
        "station,min,mean,max,count\n'=1+1,0.13,0.56,1.00,2\n\"a,\"\"b\",-1.00,-1.00,-1.00,1\n");
  CHECK(form{input, {"--format", "json", "--precision", "0"}}.read().out == R"([
{"station":"=1+1","min":0,"mean":1,"max":1,"count":2},
{"station":"a,\"b","min":-1,"mean":-1,"max":-1,"count":1}
]
)");
  CHECK_THAT(run({"brc", "-"}, "\x1b[2J;1\n", {.terminal = true}).out, contains("{\\x1b[2J=1.0"));
}

} // namespace
} // namespace troupe::test
