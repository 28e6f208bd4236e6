#include <troupe/detail/cluster/recipe.hpp>

#include "module.hpp"

#include <troupe/detail/cluster/archives.hpp>

#include <cereal/types/string.hpp>

#include <map>
#include <mutex>

namespace troupe::detail {
namespace {

/// Every record of the modules that are loaded. It is never destroyed.
struct catalogue {
  static catalogue& shared() {
    static auto* const instance = new catalogue;
    return *instance;
  }

  std::mutex mutex;
  std::map<const kernel_record*, std::string> names;
};

/// What a recipe says before the kernel.
struct preamble {
  std::string name;
  std::int64_t retries = 0;
  double delay = 0;
  /// The driver has a test of which errors to retry.
  bool asks = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(name, retries, delay, asks);
  }
};

/// A runner together with the policy that it refers to.
class retrying_runner final : public actors::remote_runner {
public:
  retrying_runner(retry policy, kernel_record::maker make, std::string_view kernel,
                  const std::stop_token& stop)
      : policy_{std::move(policy)}, inner_{make(kernel, {stop, &policy_})} {}

  void load(count_t first, count_t count, std::string_view items) override {
    inner_->load(first, count, items);
  }
  void run(count_t& next, count_t end) override { inner_->run(next, end); }
  std::string unload() override { return inner_->unload(); }
  std::optional<std::string> seal() override { return inner_->seal(); }

private:
  retry policy_;
  std::unique_ptr<actors::remote_runner> inner_;
};

} // namespace

kernel_record::kernel_record(maker make) : make_{make} {
  std::string name = name_in_build(this);
  catalogue& all = catalogue::shared();
  const std::scoped_lock lock{all.mutex};
  all.names.emplace(this, std::move(name));
}

kernel_record::~kernel_record() {
  catalogue& all = catalogue::shared();
  const std::scoped_lock lock{all.mutex};
  all.names.erase(this);
}

std::string kernel_record::recipe(const retry& retries) const {
  const preamble head{name_in_build(this), retries.count, retries.delay.count(),
                      static_cast<bool>(retries.when)};
  if (head.name.empty()) {
    throw_without_build_id("the library that holds this function");
  }
  std::string bytes;
  wire_out{bytes}(head);
  return bytes;
}

std::unique_ptr<actors::remote_runner> kernel_record::cook(const actors::remote_context& given) {
  wire_in in{given.recipe};
  preamble head;
  in(head);
  const maker make = [&] {
    catalogue& all = catalogue::shared();
    const std::scoped_lock lock{all.mutex};
    for (const auto& [record, name] : all.names) {
      if (name == head.name) {
        return record->make_;
      }
    }
    throw std::runtime_error{"different build: the function is in a library with the build id " +
                             head.name.substr(0, head.name.find('+')) +
                             ", which this node has not loaded"};
  }();
  if (head.retries == 0) {
    return make(in.rest(), {given.stop, nullptr});
  }
  retry policy{.count = head.retries, .delay = seconds{head.delay}};
  if (head.asks) {
    policy.when = [ask = given.may_retry](const std::exception_ptr& error) {
      return ask(actors::describe(error));
    };
  }
  return std::make_unique<retrying_runner>(std::move(policy), make, in.rest(), given.stop);
}

void wire_in::refuse(const char* why) {
  throw std::runtime_error{std::string{why} + " (its type must load what it saves)"};
}

void throw_undecodable(const char* what, const std::string& node) {
  throw std::runtime_error{std::string{"cannot decode "} + what + " from " +
                           (node.empty() ? "the driver" : "node " + node) + ": " +
                           actors::describe(std::current_exception())};
}

} // namespace troupe::detail
