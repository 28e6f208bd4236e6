#include "threads/reader_stop.hpp"

#include <troupe/actors/run.hpp>

namespace troupe::actors {
namespace {

thread_local const std::stop_token* current_stop = nullptr;

} // namespace

reading_for::reading_for(const std::stop_token& stop) noexcept {
  current_stop = &stop;
}

reading_for::~reading_for() {
  current_stop = nullptr;
}

std::stop_token reader_stop() noexcept {
  return current_stop != nullptr ? *current_stop : std::stop_token{};
}

} // namespace troupe::actors
