#pragma once

// The lines of files, in runs that workers take apart.

#include <troupe/chunks.hpp>
#include <troupe/detail/keyed/chain.hpp>

namespace troupe::detail {

/// Whole lines: a chunk, which its worker loads, or a copy of a part of one.
struct line_run {
  /// The lines, without a byte order mark.
  [[nodiscard]] std::string_view text() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(part);
    if (part.empty()) {
      archive(whole);
    }
  }

  std::string part;
  chunk whole;
};

/// Removes the first line from `text`, and returns it without its LF or CRLF.
inline std::string_view take_line(std::string_view& text) noexcept {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  line.remove_suffix(line.ends_with('\r') ? 1 : 0);
  return line;
}

/// An input range of runs. They start as single lines and grow with what has been read, so that a
/// short file of slow lines keeps every worker busy, and a long one is read in parallel.
class line_runs {
public:
  class iterator {
  public:
    using value_type = line_run;
    using difference_type = std::ptrdiff_t;
    /// A job that reads this range moves its items.
    static constexpr bool hands_over = true;

    explicit iterator(chunks::iterator first);

    line_run& operator*() const { return run_; }
    iterator& operator++();
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return ended_; }

  private:
    void cut();

    chunks::iterator chunk_;
    /// What is left of the current chunk.
    std::string_view rest_;
    mutable line_run run_;
    std::size_t bytes_read_ = 0;
    bool ended_ = false;
  };

  explicit line_runs(chunks input) : chunks_{std::move(input)} {}

  [[nodiscard]] iterator begin(std::stop_token stop) const;
  [[nodiscard]] iterator begin() const;
  [[nodiscard]] std::default_sentinel_t end() const noexcept { return {}; }

private:
  chunks chunks_;
};

/// The start of a chain whose items are runs, and whose rows are their lines.
struct each_line : nothing {
  static constexpr bool one_to_one = false;
  static constexpr bool may_stay = false;

  class hand {
  public:
    explicit hand(each_line& /*chain*/) {}

    template <class Emit>
    void operator()(const std::stop_token& stop, const line_run& run, Emit&& emit) {
      for (std::string_view text = run.text(); !text.empty();) {
        leave_if_stopped(stop);
        emit(std::move(line_.assign(take_line(text))));
      }
    }

  private:
    /// Keeps its memory for the next line, unless a step takes it.
    std::string line_;
  };
};

/// An input range of lines.
class line_range {
public:
  using bulk_reader = each_line;

  class iterator {
  public:
    using value_type = std::string;
    using difference_type = std::ptrdiff_t;
    static constexpr bool hands_over = true;

    explicit iterator(chunks::iterator first);

    std::string& operator*() const { return line_; }
    iterator& operator++();
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return ended_; }

  private:
    void take();

    chunks::iterator chunk_;
    std::string_view rest_;
    mutable std::string line_;
    bool ended_ = false;
  };

  explicit line_range(const chunks& input) : chunks_{input}, runs_{input} {}

  [[nodiscard]] iterator begin(std::stop_token stop) const;
  [[nodiscard]] iterator begin() const;
  [[nodiscard]] std::default_sentinel_t end() const noexcept { return {}; }
  [[nodiscard]] const line_runs& bulk() const noexcept { return runs_; }

private:
  chunks chunks_;
  line_runs runs_;
};

} // namespace troupe::detail
