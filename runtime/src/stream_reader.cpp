#include <troupe/detail/stream_reader.hpp>

namespace troupe::detail {

void stream_reader::start(actors::job& work) {
  token_ = running_.emplace(work, settle(options_, work.shape())).token();
}

void stream_reader::obey(const std::stop_token& stop) {
  if (running_ && stop.stop_possible()) {
    obeyed_.emplace(stop, [this] { running_->cancel(); });
  }
}

piece* stream_reader::next() {
  if (!running_) {
    return nullptr;
  }
  acknowledge();
  if (given_ > 0) {
    taken_[given_ - 1]->clear();
  }
  if (given_ == taken_.size()) {
    given_ = 0;
    results_.take(taken_);
  }
  if (taken_.empty() || running_->called_off()) {
    throw_if_stopped(finish());
    return nullptr;
  }
  piece* const given = taken_[given_++].get();
  in_hand_ = given->end - given->begin;
  return given;
}

void stream_reader::acknowledge() {
  owed_ += std::exchange(in_hand_, 0);
  // Half-way too, so that workers go on while the reader has the second half.
  if (owed_ > 0 && (given_ == taken_.size() || given_ == taken_.size() / 2)) {
    running_->deliver(std::exchange(owed_, 0));
  }
}

actors::outcome stream_reader::finish() {
  obeyed_.reset();
  actors::running_job ending = *std::exchange(running_, std::nullopt);
  actors::outcome result = ending.wait();
  write_report(result, options_);
  return result;
}

void stream_reader::leave() noexcept {
  if (running_) {
    running_->cancel();
    finish();
  }
}

} // namespace troupe::detail
