// troupe brc: the source hands out chunks, workers tally them, and the collector merges.

#include "common/command.hpp"
#include "brc/head/survey.hpp"
#include "brc/result.hpp"
#include "brc/tally.hpp"
#include "common/console.hpp"
#include "common/csv.hpp"
#include "common/job.hpp"
#include "common/place.hpp"
#include "common/text.hpp"

#include <troupe/aggregate.hpp>
#include <troupe/chunks.hpp>

#include <fmt/format.h>

#include <filesystem>

namespace troupe::app::brc {

namespace {

constexpr std::int64_t mebibyte = 1 << 20;
constexpr std::int64_t longest_line = 16 * mebibyte;

char parse_delimiter(const std::string& text) {
  if (text == "\\t" || ascii_lower(text) == "tab") {
    return '\t';
  }
  if (text.size() != 1 || text.find_first_of("\t !$%&'*,/:;=?@\\^_`|~\x01\x1F") != 0) {
    throw usage_error{fmt::format("{} cannot separate columns; give one character, such as ; , | "
                                  "or tab",
                                  quoted_excerpt(text))};
  }
  return text.front();
}

char parse_decimal_mark(const std::string& text) {
  const auto name = ascii_lower(text);
  if (name != "." && name != "," && name != "point" && name != "comma") {
    throw usage_error{fmt::format("{} is not one of point, comma", quoted_excerpt(text))};
  }
  return name == "." || name == "point" ? '.' : ',';
}

std::array<std::string, 2> parse_columns(const std::string& text) {
  row_splitter splitter;
  const auto& fields = splitter.fields();
  if (!splitter.split(text, ',') || fields.size() != 2 || fields[0] == fields[1] ||
      std::ranges::any_of(fields, [](auto field) { return field.empty() || field == "0"; })) {
    throw usage_error{fmt::format("{} is not two different columns, by name or by number from 1",
                                  quoted_excerpt(text))};
  }
  return {std::string{fields[0]}, std::string{fields[1]}};
}

/// Large chunks cost the fewest mappings and messages, and as many for each worker end together.
std::int64_t chunk_size(const std::string& path, std::int64_t workers) {
  std::error_code unknown;
  const auto size = static_cast<std::int64_t>(std::filesystem::file_size(path, unknown));
  if (unknown) {
    return 8 * mebibyte;
  }
  const auto rounds = std::max<std::int64_t>(4, size / (workers * longest_line) + 1);
  return std::max(mebibyte, size / (workers * rounds) + 1);
}

/// "file:line: cause". `head` is any chunk of the input.
std::string located(const bad_lines::line& bad, const chunk& head) {
  return fmt::format("{}:{}: {}", head.file(),
                     bad.number != 0 ? bad.number : head.line_at(bad.offset), bad.cause);
}

class brc_command final : public command {
public:
  void declare(flags& to) override {
    to.text({"FILE", "", "Lines of station;temperature, or - for standard input", true}, path_);
    to.choice({"--format", "1brc|csv|json", "How to print the result; csv and json have counts"},
              format_, {"1brc", "csv", "json"});
    to.count({"--precision", "N", "Decimals in the result, from 0 to 9 (default 1)"}, precision_, 0,
             most_decimals);
    to.custom({"--columns", "KEY,VALUE", "Two of many columns, by header name or number"},
              [this](const std::string& text) { asked_.columns = parse_columns(text); });
    to.custom({"--delimiter", "C", "The separator, if the head of the file does not show it"},
              [this](const std::string& text) { asked_.delimiter = parse_delimiter(text); });
    to.custom({"--decimal", "point|comma", "The decimal mark, likewise"},
              [this](const std::string& text) { asked_.decimal_mark = parse_decimal_mark(text); });
    to.toggle("--skip-bad", "Leave out lines that are not rows, and report them", skip_bad_);
    job_.declare(to);
    place_.declare(to, job_);
  }

  exit_code run() override {
    const options opts = job_.start();
    const options afterwards{.workers = place_.is_remote() ? std::nullopt : opts.workers,
                             .stop = opts.stop};
    const std::stop_source enough;
    const bool text_travels = place_.is_remote() && !place_.shares_files();
    chunks input{
        path_,
        {.size = text_travels ? mebibyte : chunk_size(path_, opts.workers.value_or(usable_cpus())),
         .longest = longest_line,
         .shared = place_.shares_files(),
         .until = enough.get_token()}};
    const add_chunk step{settle(input, opts.stop), skip_bad_, enough};
    input.break_at({step.format.line_end});
    const chunk head = input.head(1, opts.stop);

    const tally total = place_.visit([&](const auto& where) {
      return troupe::aggregate(
          where, input, [] { return tally{}; }, step,
          [&](tally& into, tally&& from) {
            into.absorb(std::move(from), afterwards);
            step.review(into);
          },
          opts);
    });
    const auto stations = sorted_stations(total.stations, afterwards);
    std::int64_t rows = 0;
    for (const auto& each : stations) {
      rows += each.all.count;
    }
    job_.finish({{rows, "rows"}, {total.bytes, "bytes"}});
    report(total.bad, rows, head);
    if (!step.format.hash_is_text && std::ranges::any_of(stations, [](const station& each) {
          return each.name.starts_with('#');
        })) {
      job_.note("names that start with # were counted as stations; a comment starts with \"# \"");
    }

    output out;
    write_stations(out, stations,
                   format_ == "csv"    ? result_format::csv
                   : format_ == "json" ? result_format::json
                                       : result_format::challenge,
                   static_cast<int>(precision_), afterwards);
    out.finish();
    return exit_code::success;
  }

private:
  /// Reads as much of the head as it takes to reach the rows.
  layout settle(chunks& input, const std::stop_token& stop) const {
    for (std::int64_t size = 64 << 10;; size *= 4) {
      const chunk head = input.head(size, stop);
      if (stop.stop_requested()) {
        throw cancelled{};
      }
      const bool whole = head.size() < size;
      const survey found = survey_head(head.text(), whole, asked_);
      if (!found.found_rows && !whole && size < 4 * mebibyte) {
        continue;
      }
      if (!found.refusal.empty()) {
        throw input_error{head.file() + ": " + found.refusal};
      }
      if (const auto count = found.skipped.size(); count > 0) {
        job_.note(fmt::format(
            "{}: skipped the {} {}{}", head.file(),
            found.format.header.empty() ? "title" : "header", quoted_excerpt(found.skipped.back()),
            count > 1 ? fmt::format(" and {} line{} above it", count - 1, count > 2 ? "s" : "")
                      : ""));
      }
      return found.format;
    }
  }

  void report(const bad_lines& bad, std::int64_t rows, const chunk& head) const {
    if (bad.count == 0) {
      return;
    }
    if (!skip_bad_ || rows == 0) {
      const auto& first = bad.first.front();
      const char* const hint = first.skippable ? " (--skip-bad leaves such lines out)" : "";
      throw input_error{located(first, head) + (skip_bad_ ? " (and no line is a row)" : hint)};
    }
    if (job_.is_quiet()) {
      return;
    }
    say(fmt::format("skipped {} bad line{}{}", bad.count, bad.count > 1 ? "s" : "",
                    bad.count > std::ssize(bad.first) ? ", of which the first are:" : ":"));
    for (const auto& each : bad.first) {
      say(located(each, head));
    }
  }

  std::string path_;
  std::string format_ = "1brc";
  std::int64_t precision_ = 1;
  wishes asked_;
  bool skip_bad_ = false;
  job job_;
  place_flags place_;
};

const registration<brc_command> brc_registered{
    {"brc", "Print the minimum, mean and maximum for each station",
     "troupe brc measurements.txt\n"
     "troupe brc readings.csv --columns city,temperature --format csv\n"
     "zcat measurements.txt.gz | troupe brc -"}};

} // namespace

} // namespace troupe::app::brc
