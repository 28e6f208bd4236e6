// The wordcount command, from a file to a sorted table.

#include "keyed/child.hpp"
#include "keyed/rows.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <map>

namespace bench {
namespace {

/// Counts `bytes` of text, which is in as many files as `files`.
void wordcount_row(const std::string& work, std::string_view bytes, int files, int threads) {
  if (!wanted(work)) {
    return;
  }
  const auto folder =
      std::filesystem::temp_directory_path() / fmt::format("troupe-bench-{}", getpid());
  std::filesystem::create_directory(folder);
  std::map<std::string, double> peaks;
  const auto in_folder = [&](const std::string& command) {
    return child{fmt::format("cd '{}' && {}", folder.string(), command)}.finish();
  };
  const auto side = [&](const std::string& name, const std::string& command) {
    return timed(name,
                 [&, name, command] { peaks[name] = std::max(peaks[name], in_folder(command)); });
  };

  in_folder(fmt::format("'" TROUPE_COMMAND "' gen text --quiet --bytes {} -o words", bytes));
  if (files > 1) {
    in_folder(fmt::format("split -a 4 -n l/{} words words. && rm words", files));
  }
  in_folder("sync -f .");
  std::vector sides{side(
      "troupe", fmt::format("'" TROUPE_COMMAND "' wordcount --quiet -j {} words* >ours", threads))};
  if (has_duckdb()) {
    sides.push_back(side("DuckDB", fmt::format(R"sh(duckdb -c "SET threads = {};
        COPY (SELECT word, count(*) AS n
              FROM (SELECT unnest(string_split(line, ' ')) AS word
                    FROM read_csv('words*', columns = {{line: 'VARCHAR'}}, auto_detect = false,
                                  header = false, quote = '', escape = ''))
              WHERE word <> '' GROUP BY word ORDER BY n DESC, word)
        TO 'theirs' (DELIMITER '\t', HEADER false)")sh",
                                               threads)));
  }
  const std::vector<result> times = race(sides, 3);
  if (has_duckdb()) {
    in_folder("cmp ours theirs >&2");
  }
  std::filesystem::remove_all(folder);
  print_row(work, times);
  fmt::print("| its peak memory | {:.0f} MiB | {} | |\n", peaks["troupe"],
             has_duckdb() ? fmt::format("DuckDB {:.0f} MiB", peaks["DuckDB"]) : "");
}

} // namespace

void wordcount_rows() {
  wordcount_row("wordcount, 500 MB, 1M words", "500M", 1, workers);
  wordcount_row("wordcount, 10,000 files of 5 kB", "50M", 10'000, workers);
  wordcount_row("wordcount, 10 kB", "10k", 1, workers);
  for (const int count : {1, 8, 64}) {
    wordcount_row(fmt::format("wordcount, 100 MB, workers = {}", count), "100M", 1, count);
  }
}

} // namespace bench
