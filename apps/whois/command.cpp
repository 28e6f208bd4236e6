// troupe whois: which of these names are free as domains?

#include "common/command.hpp"

#include "common/job.hpp"
#include "common/place.hpp"
#include "whois/checklist.hpp"
#include "whois/lookup/dispatcher.hpp"
#include "whois/names/domains.hpp"
#include "whois/net/attempt.hpp"
#include "whois/settings.hpp"
#include "whois/whole_file.hpp"

#include <troupe/interrupt.hpp>
#include <troupe/per_worker.hpp>
#include <troupe/stream.hpp>

#include <atomic>
#include <ranges>

namespace troupe::app::whois {

namespace {

constexpr const char* iana_bootstrap = "https://data.iana.org/rdap/dns.json";

class whois_command final : public command {
public:
  void declare(flags& to) override {
    settings_.declare(to);
    job_.declare(to);
    place_.declare(to, job_);
  }

  exit_code run() override {
    const auto tlds = settings_.tlds();
    report rows{settings_.format, settings_.only()};
    const auto words = read_words();
    checklist list{rows, settings_.resume};
    // Before libcurl starts OpenSSL, which would then be torn down at exit under the nodes' links.
    place_.visit([](const auto& /*connected*/) {});
    if (!words.empty()) {
      find_servers();
      note_unknown(tlds);
    }
    for (const auto& word : words) {
      for (const auto& [domain, fault] : domains_for(word, tlds, settings_.servers.rdap_servers)) {
        if (fault.empty()) {
          list.add(word, domain);
        } else {
          rows.add(word, domain, {.status = verdict::invalid, .reason = fault});
        }
      }
      if (on_interrupt().stop_requested()) {
        throw cancelled{};
      }
    }
    rows.flush();
    if (list.resumed() > 0) {
      job_.note(settings_.resume + " has " + std::to_string(list.resumed()) + " of the verdicts");
    }
    look_up(list, rows);
    rows.finish();
    job_.note(rows.tally());
    return rows.count(verdict::unknown) > 0 ? exit_code::incomplete : exit_code::success;
  }

private:
  [[nodiscard]] notifier notes() const {
    return [this](const std::string& text) { job_.note(text); };
  }

  std::vector<std::string> read_words() {
    settings_.list.name = settings_.path == "-" ? "standard input" : settings_.path;
    auto list = read_word_list(whole_file(settings_.path, on_interrupt()), settings_.list);
    std::ranges::for_each(list.notes, notes());
    return std::move(list.entries);
  }

  void find_servers() {
    const auto& source = settings_.bootstrap_source;
    if (!settings_.servers.is_pinned()) {
      settings_.servers.rdap_servers =
          load_bootstrap(source.empty() ? iana_bootstrap : source, seconds{settings_.timeout},
                         on_interrupt(), notes());
    } else if (!source.empty() || settings_.servers.asks_registrars) {
      job_.note("--bootstrap and --registrar are not used with --rdap-server or --whois-server");
    }
  }

  /// With --only, the rows of a mistyped TLD are not seen.
  void note_unknown(const std::vector<std::string>& tlds) const {
    for (const auto& tld : tlds) {
      if (!domains_for("example", {tld}, settings_.servers.rdap_servers).front().fault.empty()) {
        job_.note("--tld: no registry takes names under ." + tld + ", so those are all invalid");
      }
    }
  }

  /// Options for a stream of attempts, whose progress is the count of `done` names.
  options start_job(std::int64_t names, const std::atomic<std::int64_t>& done) {
    auto opts = job_.start("names", names);
    opts.workers = job_.workers().value_or(pacing{}.workers);
    opts.batch = 1;
    opts.window = 2 * *opts.workers;
    opts.ordered = false;
    if (opts.on_progress) {
      opts.on_progress = [&done, show = std::move(opts.on_progress)](const progress& /*attempts*/) {
        show({.done = done});
      };
    }
    return opts;
  }

  void look_up(checklist& list, report& rows) {
    std::atomic<std::int64_t> done = 0;
    const auto record = [&](const std::vector<settled>& ends) {
      const settled* error = nullptr;
      for (const auto& each : ends) {
        if (each.unreachable && !settings_.keep_going) {
          error = error != nullptr ? error : &each;
        } else {
          list.settle(each.index, each.found);
          ++done;
        }
      }
      rows.flush();
      if (error != nullptr) {
        throw std::runtime_error{list.domains()[error->index] + ": " + error->found.reason +
                                 " (--keep-going calls such names unknown)"};
      }
    };
    place_.visit([&](const auto& where) {
      const auto opts = start_job(std::ssize(list.domains()), done);
      dispatcher queries{
          list.domains(), settings_.servers, {*opts.workers, settings_.rate}, notes()};
      auto answers = troupe::stream(where, queries.due(),
                                    per_worker(open_clients{}, attempt{settings_.timeout}), opts);
      // A job of one item, which runs beside the other until it is dropped.
      const auto timer =
          troupe::stream(std::views::single(0), [&](int, const std::stop_token& stop) {
            queries.keep_time(stop);
            return 0;
          });
      for (auto some = answers.next_piece(); !some.empty(); some = answers.next_piece()) {
        record(queries.take(some));
      }
      record(queries.take({}));
    });
    job_.finish({{done, "names"}});
  }

  settings settings_;
  job job_;
  place_flags place_;
};

const registration<whois_command> registered{
    {.name = "whois",
     .summary = "Find out which names are free as domains",
     .examples = "troupe whois words.txt --tld com,cn --only available\n"
                 "troupe whois brands.csv --column name --format csv --resume brands.journal"}};

} // namespace

} // namespace troupe::app::whois
