// `troupe node` and `troupe keygen`.

#include "common/command.hpp"
#include "common/output.hpp"

#include <troupe/nodes.hpp>

namespace troupe::app {

namespace {

constexpr std::int64_t most_workers = 10'000;

flag key_flag() {
  return {"--key", "FILE", "The cluster key (default: ~/.config/troupe/cluster.key)"};
}

class node_command final : public command {
public:
  void declare(flags& to) override {
    to.text({"--listen", "HOST:PORT", "Where to listen (default: 127.0.0.1:7700; port 0: any)"},
            how_.listen);
    to.text({"--root", "DIR", "Read --shared-files under this folder only (default: .)"},
            how_.root);
    to.text(key_flag(), key_);
    to.count({"-j,--workers", "N", "Work on this many items at once, unless a job says otherwise"},
             workers_, 1, most_workers);
  }

  exit_code run() override {
    how_.key = key_;
    if (workers_ > 0) {
      how_.workers = workers_;
    }
    try {
      serve(how_);
    } catch (const std::invalid_argument& error) {
      throw usage_error{std::string{"--listen: "} + error.what()};
    }
  }

private:
  node_options how_;
  std::string key_;
  std::int64_t workers_ = 0;
};

class keygen_command final : public command {
public:
  void declare(flags& to) override { to.text(key_flag(), key_); }

  exit_code run() override {
    output out;
    out.write(make_key(key_).string() + '\n');
    out.finish();
    return exit_code::success;
  }

private:
  std::string key_;
};

const registration<node_command> node{
    {.name = "node",
     .summary = "Work for other machines that hold the cluster key",
     .examples = "troupe node --listen 0.0.0.0:7700 --root /data\n"
                 "troupe brc measurements.txt --nodes a:7700,b:7700"}};

const registration<keygen_command> keygen{{.name = "keygen",
                                           .summary = "Make the cluster key, and print where it is",
                                           .examples =
                                               "troupe keygen\n"
                                               "troupe keygen --key /etc/troupe/cluster.key"}};

} // namespace

} // namespace troupe::app
