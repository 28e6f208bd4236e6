#include <troupe/detail/channels_under.hpp>

#include <algorithm>

namespace troupe::detail {
namespace {

thread_local channels_under* searching = nullptr;

} // namespace

channels_under::search::search(channels_under& into) noexcept {
  searching = &into;
}

channels_under::search::~search() {
  searching = nullptr;
}

void channels_under::show(channel_gate& gate) {
  if (searching != nullptr && !std::ranges::contains(searching->gates_, &gate)) {
    searching->gates_.push_front(&gate);
  }
}

void channels_under::open(const std::stop_token& stop) {
  for (channel_gate* gate : gates_) {
    readings_.emplace_front(*gate, stop);
  }
}

void channels_under::end(bool early) noexcept {
  for (reading_job& each : readings_) {
    each.end(early);
  }
}

bool channels_under::failed_with(const std::exception_ptr& error) const noexcept {
  return std::ranges::any_of(gates_, [&](channel_gate* gate) { return gate->failed_with(error); });
}

} // namespace troupe::detail
