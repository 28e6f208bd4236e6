#pragma once

#include <csignal>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace troupe::detail {

/// Part of a file, mapped for the thread that makes it. Touching a page that the file has lost
/// would kill the process with SIGBUS; here it turns the mapping into zeros instead.
class mapping {
public:
  mapping(int descriptor, std::int64_t offset, std::int64_t size);
  ~mapping();

  mapping(const mapping&) = delete;
  mapping& operator=(const mapping&) = delete;

  /// Empty if the file cannot be mapped.
  [[nodiscard]] std::string_view text() const { return text_; }

  /// Whether the text has been replaced by zeros.
  [[nodiscard]] bool lost() const { return lost_ != 0; }

private:
  static void on_bus_error(int signal, siginfo_t* info, void* context);

  char* start_ = nullptr;
  std::size_t length_ = 0;
  std::string_view text_;
  mapping* outer_;
  volatile std::sig_atomic_t lost_ = 0;
};

} // namespace troupe::detail
