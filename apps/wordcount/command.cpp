#include "common/command.hpp"
#include "common/job.hpp"
#include "wordcount/print.hpp"

namespace troupe::app::wordcount {

namespace {

class wordcount_command final : public command {
public:
  void declare(flags& to) override {
    to.list({"FILE", "", "Text files, or - for standard input", true}, paths_);
    to.count({"--top", "N", "Print only the N most frequent words"}, top_);
    to.toggle("--unicode", "Find words by Unicode's rules, and fold their case", unicode_);
    to.choice({"--format", "FORMAT", "How to print the counts"}, format_, {"tsv", "csv", "json"});
    job_.declare(to);
    place_.declare(to, job_);
  }

  exit_code run() override {
    const options counting = job_.start();
    const auto counts = count_words(place_, paths_, unicode_, counting);
    std::int64_t words = 0;
    for (const auto& each : counts) {
      words += each.second;
    }
    job_.finish({{words, "words"}});
    const format shape = format_ == "csv"    ? format::csv
                         : format_ == "json" ? format::json
                                             : format::tsv;
    output out;
    const std::int64_t workers = std::min(job_.workers().value_or(usable_cpus()), usable_cpus());
    print_counts(counts, static_cast<std::size_t>(top_), shape, out,
                 {.workers = workers, .stop = counting.stop});
    out.finish();
    return exit_code::success;
  }

private:
  std::vector<std::string> paths_;
  std::int64_t top_ = std::numeric_limits<std::int64_t>::max();
  bool unicode_ = false;
  std::string format_ = "tsv";
  job job_;
  place_flags place_;
};

const registration<wordcount_command> listed{{"wordcount", "Count how often each word occurs",
                                              "troupe wordcount book.txt --top 20\n"
                                              "troupe wordcount --unicode --format csv *.txt\n"
                                              "zcat corpus.gz | troupe wordcount -"}};

} // namespace

} // namespace troupe::app::wordcount
