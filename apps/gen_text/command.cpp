#include "common/command.hpp"
#include "common/job.hpp"
#include "common/output.hpp"
#include "gen_text/zipf.hpp"

#include <troupe/stream.hpp>

namespace troupe::app::gen_text {

namespace {

constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

class gen_text_command final : public command {
public:
  void declare(flags& to) override {
    to.count({"--rows", "N", "Write N lines"}, rows_, 0, unlimited - 1);
    to.count({"--bytes", "N", "Write N bytes, such as 500M"}, bytes_, 0, unlimited - 1);
    to.count({"--words", "N", "Draw from N different words (default: 1M)"}, text_.words, 1,
             1'000'000'000'000);
    to.count({"--seed", "N", "The same seed gives the same text (default: 1)"}, text_.seed);
    to.text({"-o,--output", "FILE", "Write here, not to standard output"}, path_);
    job_.declare(to);
  }

  exit_code run() override {
    if ((rows_ == unlimited) == (bytes_ == unlimited)) {
      throw usage_error{"give either --rows or --bytes"};
    }
    static constexpr std::int64_t lines = zipf_text::page_lines;
    const auto make_page = [this](std::int64_t page) {
      return text_.page(page, std::min(lines, rows_ - page * lines));
    };
    options how = job_.start();
    how.on_progress = rows_ == unlimited ? nullptr : how.on_progress;
    const auto pages = std::views::iota(std::int64_t{0}, rows_ / lines + 1);

    output out{path_};
    std::int64_t written = 0;
    for (std::string& page : stream(pages, make_page, how)) {
      if (written == bytes_) {
        break;
      }
      if (std::ssize(page) >= bytes_ - written) {
        page.resize(static_cast<std::size_t>(bytes_ - written));
        page.back() = '\n';
      }
      out.write(page);
      written += std::ssize(page);
    }
    job_.finish({{written, "bytes"}});
    out.finish();
    return exit_code::success;
  }

private:
  std::int64_t rows_ = unlimited;
  std::int64_t bytes_ = unlimited;
  zipf_text text_;
  std::string path_ = "-";
  job job_;
};

const registration<gen_text_command> listed{{"gen text", "Write made-up text with Zipf's law",
                                             "troupe gen text --bytes 500M -o words.txt\n"
                                             "troupe gen text --rows 1000 --words 50 --seed 7"}};

} // namespace

} // namespace troupe::app::gen_text
