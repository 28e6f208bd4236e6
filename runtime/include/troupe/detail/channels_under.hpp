#pragma once

#include <troupe/detail/channel_gate.hpp>

#include <forward_list>
#include <ranges>

namespace troupe::detail {

/// The channels that lie under a stack of views, as one job reads them.
class channels_under {
public:
  template <class Range>
  explicit channels_under(Range& range) {
    find(range);
  }

  /// Counts the job among their readers.
  void open(const std::stop_token& stop);
  /// As `reading_job::end`, for each.
  void end(bool early) noexcept;
  [[nodiscard]] bool failed_with(const std::exception_ptr& error) const noexcept;

  /// A channel calls it whenever it is asked for its end.
  static void show(channel_gate& gate);

private:
  /// While one lives, the channels shown on this thread are added.
  struct search {
    explicit search(channels_under& into) noexcept;
    search(const search&) = delete;
    ~search();
  };

  /// Most views show their base. `views::zip` does not, but asks each of its own for its end.
  template <class Range>
  void find([[maybe_unused]] Range& range) {
    if constexpr (!std::ranges::forward_range<Range>) {
      if constexpr (std::ranges::view<std::remove_const_t<Range>> && requires { range.base(); }) {
        auto&& below = range.base();
        find(below);
      } else if constexpr (std::ranges::range<Range>) {
        const search listening{*this};
        static_cast<void>(std::ranges::end(range));
      }
    }
  }

  std::forward_list<channel_gate*> gates_;
  std::forward_list<reading_job> readings_;
};

} // namespace troupe::detail
