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
  if (given_ > 0) {
    const std::unique_ptr<piece> read = std::move(taken_[given_ - 1]);
    owed_ += read->end - read->begin;
  }
  if (given_ == taken_.size()) {
    give_credit();
    taken_.clear();
    given_ = 0;
    results_.take(taken_);
  } else if (given_ == taken_.size() / 2) {
    give_credit(); // Workers go on while the reader has the second half.
  }
  if (taken_.empty() || running_->called_off()) {
    throw_if_stopped(finish());
    return nullptr;
  }
  return taken_[given_++].get();
}

void stream_reader::give_credit() {
  if (owed_ > 0) {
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
