// troupe brc beside another program, beside DuckDB, and beside itself on other forms of a file.

#include "workshop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <span>

namespace bench {
namespace {

constexpr const char* usage = R"(usage: bench_brc [OPTION VALUE]... [PART OF A ROW'S NAME]...
  --peer 'COMMAND {}'  another program that prints the challenge's result for the file {}
  --rows N             rows in a file (100000000); 1e9 take 14 GB under TMPDIR
  --rounds N           alternating runs of each (5)
  --few FILE           name;mean lines for the 413 stations (made up if not given)
  --many FILE          likewise for the 10,000
)";

class comparison {
public:
  explicit comparison(std::span<char*> arguments) {
    std::vector<std::string> parts;
    for (std::size_t i = 1; i < arguments.size(); ++i) {
      if (arguments[i][0] != '-') {
        parts.emplace_back(arguments[i]);
      } else if (options_.contains(arguments[i]) && i + 1 < arguments.size()) {
        options_[arguments[i]] = arguments[i + 1];
        ++i;
      } else {
        throw std::invalid_argument{usage};
      }
    }
    pick_rows(std::move(parts));
    rows_ = static_cast<std::int64_t>(std::stod(options_["--rows"]));
  }

  void beside_the_peer() {
    if (wanted("413 stations")) {
      against_peer("413 stations", clean());
    }
    if (wanted("10,000 stations")) {
      against_peer("10,000 stations", generate(rows_, options_["--many"]));
    }
    if (wanted("400 names with one long prefix")) {
      std::string names;
      for (int i = 0; i < 400; ++i) {
        names +=
            fmt::format("Weather station of the northern district no. {};{}\n", i, 10 + i % 20);
      }
      against_peer("400 names with one long prefix",
                   generate(rows_ / 10, shop_.write("names", names)));
    }
  }

  void beside_itself() {
    if (wanted("2 workers")) {
      compare("2 workers", {ours(clean() + " -j 2"), ours(clean() + " -j 1", "1 worker")}, true);
    }
    if (wanted("from a pipe")) {
      const auto cat = "cat " + clean() + " | ";
      compare("from a pipe",
              {shop_.command("troupe", cat + workshop::troupe() + " brc -"),
               shop_.command("wc -c", cat + "wc -c")},
              false);
    }
    in_form("CRLF", "",
            [](auto& to, auto name, auto value) { join(to, name, ";", value, "\r\n"); });
    in_form("comma separated", "", [](auto& to, auto name, auto value) {
      const auto* const quote = name.contains(',') ? "\"" : "";
      join(to, quote, name, quote, ",", value, "\n");
    });
    in_form("with a header", "station;temperature\n",
            [](auto& to, auto name, auto value) { join(to, name, ";", value, "\n"); });
    in_form("two decimals", "",
            [](auto& to, auto name, auto value) { join(to, name, ";", value, "0\n"); });
    in_form("whole numbers mixed in", "", [](auto& to, auto name, auto value) {
      join(to, name, ";", value.substr(0, value.size() - (value.ends_with(".0") ? 2 : 0)), "\n");
    });
    in_form("six decimals", "",
            [](auto& to, auto name, auto value) { join(to, name, ";", value, "00000\n"); });
    in_form("all in quotes", "",
            [](auto& to, auto name, auto value) { join(to, "\"", name, "\";\"", value, "\"\n"); });
    if (wanted("1,000 rows")) {
      print_row("brc, 1,000 rows", race({ours(generate(1000, options_["--few"]))}, 41));
    }
  }

  void beside_duckdb() {
    if (wanted("two of five columns")) {
      clean();
      const auto path = shop_.rewrite("", [row = 0](auto& to, auto name, auto value) mutable {
        join(to, "2025-01-04;", name, ";", std::to_string(++row % 1000), ";", value, ";ok\n");
      });
      against_duckdb("two of five columns", shell_word(path), " --columns 2,4",
                     "day:'varchar',name:'varchar',sensor:'int',value:'double',state:'varchar'");
    }
    if (wanted("1M stations")) {
      against_duckdb("1M stations", generate(rows_, "1M"), "", "name:'varchar',value:'double'");
    }
  }

private:
  template <class... Parts>
  static void join(std::string& to, const Parts&... parts) {
    (to.append(parts), ...);
  }

  std::string generate(std::int64_t rows, const std::string& stations) {
    clean_.clear();
    return shell_word(shop_.generate(rows, stations));
  }

  std::string clean() {
    if (clean_.empty()) {
      clean_ = generate(rows_, options_["--few"]);
    }
    return clean_;
  }

  contender ours(const std::string& arguments, const std::string& name = "troupe") {
    return shop_.command(name, workshop::troupe() + " brc --quiet " + arguments);
  }

  void compare(const std::string& work, const std::vector<contender>& all, bool same_output) {
    const auto results = race(all, std::stoi(options_["--rounds"]));
    if (same_output && shop_.output_of(all.back().name) != shop_.output_of("troupe")) {
      throw std::runtime_error{work + ": " + all.back().name + " printed another result"};
    }
    print_row("brc, " + work, results);
  }

  void against_peer(const std::string& work, const std::string& file) {
    std::vector all{ours(file)};
    if (auto line = options_["--peer"]; !line.empty()) {
      const auto place = line.find("{}");
      all.push_back(shop_.command("peer", place == line.npos ? line + ' ' + file
                                                             : line.replace(place, 2, file)));
    }
    compare(work, all, true);
  }

  void in_form(const std::string& work, std::string_view header, const workshop::rewriter& row) {
    if (wanted(work)) {
      const auto plain = ours(clean(), "the clean file");
      compare(work, {ours(shell_word(shop_.rewrite(header, row))), plain}, true);
    }
  }

  /// DuckDB rounds otherwise, so only the number of stations is compared.
  void against_duckdb(const std::string& work, const std::string& file, const std::string& flags,
                      const std::string& columns) {
    std::vector all{ours(file + flags + " --format csv")};
    if (std::system("command -v duckdb >/dev/null") == 0) {
      const auto query = fmt::format(
          "select name, min(value), round(avg(value), 1), max(value), count(*) from read_csv({}, "
          "header=false, delim=';', auto_detect=false, columns={{{}}}) group by name order by name",
          file, columns);
      all.push_back(shop_.command(
          "DuckDB", "duckdb -c " + shell_word("copy (" + query + ") to '/dev/stdout'")));
    }
    compare(work, all, false);
    const auto lines = [&](const contender& each) {
      return std::ranges::count(shop_.output_of(each.name), '\n');
    };
    if (lines(all.front()) != lines(all.back())) {
      throw std::runtime_error{work + ": DuckDB found other stations"};
    }
  }

  std::map<std::string, std::string> options_{
      {"--peer", ""}, {"--rows", "1e8"}, {"--rounds", "5"}, {"--few", "413"}, {"--many", "10000"}};
  std::int64_t rows_ = 0;
  workshop shop_;
  std::string clean_;
};

} // namespace
} // namespace bench

int main(int argc, char** argv) {
  try {
    bench::comparison rows{{argv, static_cast<std::size_t>(argc)}};
    rows.beside_the_peer();
    rows.beside_itself();
    rows.beside_duckdb();
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
