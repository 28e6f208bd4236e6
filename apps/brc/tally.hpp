#pragma once

#include "brc/kernel/kernel.hpp"

#include <troupe/chunk.hpp>

#include <optional>
#include <stop_token>

namespace troupe::app::brc {

/// Lines that are not rows: how many, and the first few.
struct bad_lines {
  static constexpr std::size_t most_kept = 5;

  struct line {
    std::int64_t offset = 0;
    /// Known only in an input that cannot be read again.
    std::int64_t number = 0;
    std::string cause;
    bool skippable = true;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(offset, number, cause, skippable);
    }
  };

  std::int64_t count = 0;
  /// In the order of the input.
  std::vector<line> first;

  [[nodiscard]] bool would_keep(std::int64_t offset) const {
    return first.size() < most_kept || offset < first.back().offset;
  }
  void keep(line bad);
};

/// The state of the fold: what some chunks add up to.
class tally {
public:
  explicit tally(const kernel& use = chosen_kernel()) : stations{use.hash}, kernel_{&use} {}

  /// Adds the lines of `text`, which starts at `offset` in its input.
  void add(std::string_view text, std::int64_t offset, const layout& format);
  void absorb(tally&& other, const options& opts = {});

  template <class Archive>
  void save(Archive& archive) const {
    archive(stations.pack(), bad.count, bad.first, bytes);
  }

  template <class Archive>
  void load(Archive& archive) {
    std::string packed;
    archive(packed, bad.count, bad.first, bytes);
    stations.unpack(packed);
  }

  station_table stations;
  bad_lines bad;
  std::int64_t bytes = 0;
  /// A bad line of the last text that must not be skipped, if there was one.
  std::optional<bad_lines::line> grave;

private:
  const kernel* kernel_;
};

/// The step of the fold. A bad line is not thrown but ends the input, so that chunks before it are
/// still read and the one that is reported is the first.
struct add_chunk {
  layout format;
  bool skip_bad = false;
  /// Ends the input. It does not travel: from a node, the news comes with the tally.
  std::stop_source enough{};

  void operator()(tally& into, const chunk& piece) const;

  /// Ends the input if `so_far` has failed the job.
  void review(const tally& so_far) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(format, skip_bad);
  }
};

} // namespace troupe::app::brc
