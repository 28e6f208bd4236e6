#include <troupe/actors/nodes.hpp>

#include "net/driver/mission.hpp"
#include "net/driver/pacing.hpp"
#include "net/link/key_file.hpp"

namespace troupe::actors {
namespace {

class connected_nodes final : public nodes {
public:
  connected_nodes(std::vector<net::roster::source> sources, roster_settings how) {
    const bool on_this_machine =
        std::ranges::all_of(sources, [](const auto& each) { return each.where.is_loopback(); });
    const bool children = sources.front().child != nullptr;
    const std::filesystem::path key = net::find_key_file(how.key, on_this_machine);
    roster_ = std::make_shared<net::roster>(std::move(how), key);
    try {
      roster_->open(std::move(sources), children);
    } catch (...) {
      roster_->close();
      throw;
    }
  }
  connected_nodes(const connected_nodes&) = delete;
  connected_nodes& operator=(const connected_nodes&) = delete;
  ~connected_nodes() override { roster_->close(); }

  [[nodiscard]] std::vector<node_status> status() const override {
    std::vector<node_status> found;
    roster_->visit([&](const auto& all) {
      std::ranges::transform(all, std::back_inserter(found), &net::roster::member::status);
    });
    return found;
  }

  void relocate(settings& how, remote_job work) const override {
    net::packet::check_size(work.recipe, "a function's parameters");
    how.staff = std::make_shared<net::mission>(roster_, std::move(work), how.workers);
    how.batch_time = net::remote_batch_time;
    if (how.workers == 0) {
      roster_->visit([&](const auto& all) {
        for (const net::roster::member& each : all) {
          how.workers += std::max<count_t>(each.status.workers, 1);
        }
      });
    }
  }

private:
  std::shared_ptr<net::roster> roster_;
};

} // namespace

std::shared_ptr<nodes> nodes::connect(const std::vector<std::string>& addresses,
                                      roster_settings how) {
  std::vector<net::roster::source> sources;
  for (const std::string& address : addresses) {
    const auto where = net::endpoint::parse(address);
    if (std::ranges::none_of(sources, [&](auto& each) { return each.where == where; })) {
      sources.push_back({where, nullptr});
    }
  }
  return std::make_shared<connected_nodes>(std::move(sources), std::move(how));
}

std::shared_ptr<nodes> nodes::spawn(count_t count, const std::vector<std::string>& arguments,
                                    roster_settings how) {
  std::vector<net::roster::source> sources(static_cast<std::size_t>(count));
  for (net::roster::source& each : sources) {
    each.where = net::endpoint::parse("127.0.0.1:0");
    each.child = std::make_unique<net::child_node>(arguments);
  }
  return std::make_shared<connected_nodes>(std::move(sources), std::move(how));
}

std::filesystem::path make_key(const std::filesystem::path& file) {
  std::filesystem::path where = file.empty() ? net::default_key_file() : file;
  if (!net::make_key_file(where)) {
    throw std::runtime_error{"the cluster key " + where.string() +
                             " already exists, and stays as it is: copy it to each machine"};
  }
  return where;
}

} // namespace troupe::actors
