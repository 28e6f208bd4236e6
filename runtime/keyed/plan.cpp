#include <troupe/detail/flow/plan.hpp>

#include <algorithm>
#include <unordered_map>

namespace troupe::detail {

/// Every node that leads to some ends, each once, and after its inputs.
class survey {
public:
  struct facts {
    std::size_t number = 0;
    std::size_t readers = 0;
    std::shared_ptr<void> branches;
    std::shared_ptr<void> seat;
  };

  explicit survey(std::span<node* const> ends) {
    for (node* each : ends) {
      visit(each);
    }
  }

  std::vector<node*> nodes;
  std::unordered_map<const node*, facts> about;

private:
  void visit(node* reached) {
    if (reached == nullptr || about[reached].readers++ > 0) {
      return;
    }
    for (const auto& input : reached->inputs) {
      visit(input.get());
    }
    about[reached].number = nodes.size();
    nodes.push_back(reached);
  }
};

node::node(const char* step_name, std::shared_ptr<node> first, std::shared_ptr<node> second)
    : name{step_name}, inputs{std::move(first), std::move(second)} {}

node::~node() = default;

std::string dot_of(std::span<node* const> ends) {
  const survey graph{ends};
  const auto id = [&](const node* of) { return 'n' + std::to_string(graph.about.at(of).number); };
  std::string text = "digraph flow {\n";
  for (const node* each : graph.nodes) {
    text += "  " + id(each) + " [label=\"" + each->name + "\"];\n";
    for (const auto& input : each->inputs) {
      if (input) {
        text += "  " + id(input.get()) + " -> " + id(each) + ";\n";
      }
    }
  }
  return text + "}\n";
}

struct plan::census : survey {
  using survey::survey;
};

plan::plan(const options& opts, std::span<node* const> ends)
    : call{opts}, census_{std::make_unique<census>(ends)} {
  for (node* each : census_->nodes) {
    each->prepare(*this);
  }
}

plan::~plan() = default;

std::size_t plan::readers(const node& of) const {
  return census_->about.at(&of).readers;
}

bool plan::forks() const noexcept {
  return std::ranges::any_of(census_->about,
                             [](const auto& each) { return each.second.readers > 1; });
}

std::shared_ptr<void>& plan::branches(const node& of) {
  return census_->about.at(&of).branches;
}

std::shared_ptr<void>& plan::seat(const node& of) {
  return census_->about.at(&of).seat;
}

void plan::release() noexcept {
  census_->about.clear();
}

void refuse_flow(const char* cause) {
  throw std::logic_error{std::string{"troupe: "} + cause};
}

} // namespace troupe::detail
