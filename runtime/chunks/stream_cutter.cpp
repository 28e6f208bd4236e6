#include "cutter.hpp"
#include "memory.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

namespace troupe::detail {

namespace {

/// Small enough for the text to be in a cache still when a worker gets to it.
constexpr std::int64_t largest_block = 512 << 10;

/// Reads what is waiting, up to a block, and cuts at the last break in it.
class stream_cutter final : public cutter {
public:
  stream_cutter(const std::string& path, const chunk_options& options)
      : cutter{name_of(path), options}, input_{path}, wake_{eventfd(0, EFD_CLOEXEC), name_of(path)},
        block_{static_cast<std::size_t>(std::min(options.size, largest_block))} {
    fcntl(input_.get(), F_SETPIPE_SZ, 1 << 20); // Fewer, larger reads, where that is allowed.
  }

  chunk head(std::int64_t size, const std::stop_token& stop) override {
    const auto wanted = static_cast<std::size_t>(size);
    while (held_.size() < wanted && !ended_ && await(stop)) {
      read_some();
    }
    return holding(held_.substr(0, wanted), bytes_);
  }

  std::optional<chunk> next(const std::stop_token& stop) override {
    for (std::size_t searched = 0;; read_some()) {
      while (!ended_ && held_.size() < block_ && waiting()) {
        read_some();
      }
      const auto found = first_break(held_.substr(searched));
      searched = found == std::string_view::npos ? held_.size() : searched + found;
      if (too_long(static_cast<std::int64_t>(searched))) {
        refuse_run(line_, offset_);
      }
      if (found != std::string_view::npos) {
        return take(last_break(held_.substr(0, std::max(block_, searched + 1))) + 1);
      }
      if (ended_) {
        return held_.empty() ? std::nullopt : std::optional{take(held_.size())};
      }
      if (!await(stop)) {
        return std::nullopt;
      }
    }
  }

private:
  [[nodiscard]] bool waiting() const {
    pollfd request{input_.get(), POLLIN, 0};
    return poll(&request, 1, 0) > 0;
  }

  /// Waits for input or its end. Returns false on a stop.
  [[nodiscard]] bool await(const std::stop_token& stop) const {
    const auto wake = [this] { eventfd_write(wake_.get(), 1); };
    const std::stop_callback on_stop{stop, wake};
    const std::stop_callback on_until{options().until, wake};
    std::array<pollfd, 2> requests{{{input_.get(), POLLIN, 0}, {wake_.get(), POLLIN, 0}}};
    while (poll(requests.data(), requests.size(), -1) < 0) {
      if (errno != EINTR) {
        throw_system_failure(from().name);
      }
    }
    return requests[1].revents == 0;
  }

  /// Adds to `held_`, in a new block if there is no room after it.
  void read_some() {
    if (room_ == 0) {
      const auto capacity = std::max(block_, 2 * held_.size());
      auto bytes = allocate_text(capacity);
      std::ranges::copy(held_, bytes.get());
      held_ = {bytes.get(), held_.size()};
      bytes_ = std::move(bytes);
      room_ = capacity - held_.size();
    }
    char* const end = bytes_.get() + (held_.data() - bytes_.get()) + held_.size();
    const auto count = read(input_.get(), end, room_);
    if (count > 0) {
      held_ = {held_.data(), held_.size() + static_cast<std::size_t>(count)};
      room_ -= static_cast<std::size_t>(count);
    } else if (count == 0) {
      ended_ = true;
    } else if (errno != EINTR && errno != EAGAIN) {
      throw_system_failure(from().name);
    }
  }

  [[nodiscard]] chunk holding(std::string_view text, std::shared_ptr<const void> owner) const {
    return chunk{std::make_shared<chunk_body>(from(), offset_, text, std::move(owner), line_)};
  }

  /// Chunks share their block: later reads only add to what they cover.
  chunk take(std::size_t size) {
    const auto text = held_.substr(0, size);
    auto taken = holding(text, bytes_);
    held_.remove_prefix(size);
    offset_ += std::ssize(text);
    line_ += count_byte(text, from().line_end);
    return taken;
  }

  descriptor input_;
  descriptor wake_;
  std::size_t block_;
  std::shared_ptr<char[]> bytes_;
  /// Read, and in no chunk yet. It lies in `bytes_`, with `room_` free after it.
  std::string_view held_;
  std::size_t room_ = 0;
  std::int64_t offset_ = 0;
  std::int64_t line_ = 1;
  bool ended_ = false;
};

} // namespace

std::unique_ptr<cutter> cut_stream(const std::string& path, const chunk_options& options) {
  return std::make_unique<stream_cutter>(path, options);
}

} // namespace troupe::detail
