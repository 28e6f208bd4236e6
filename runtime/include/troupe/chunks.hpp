#pragma once

#include <troupe/chunk.hpp>

#include <concepts>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace troupe {

namespace detail {

class chunk_reader;

template <class Path>
concept path_like = std::constructible_from<std::string, const Path&>;

} // namespace detail

/// For `chunk_options::breaks`: cuts between words.
inline constexpr const char* white_space = " \t\n\v\f\r";

struct chunk_options {
  /// About this many bytes a chunk. A pipe gives less when no more is waiting.
  std::int64_t size = std::int64_t{256} << 10;
  /// A chunk ends after one of these bytes, or at the end of its input.
  std::string breaks = "\n";
  /// More bytes than this without a break throw `input_error`, and are not read on. 0 is no limit.
  std::int64_t longest = 0;
  /// Other nodes have the same files, so chunks travel as locations.
  bool shared = false;
  /// Once this is requested, the range ends as if the input had.
  std::stop_token until{};
};

/// Files, pipes or standard input ("-"), one after another, as an input range of `chunk`.
/// Chunks hold whole lines, come in order, are never empty and never span inputs. Bytes are left as
/// they are. A file is read up to the size it had when its turn came. Failures throw `input_error`.
class chunks {
public:
  /// Waits for input only when it is compared or dereferenced.
  class iterator {
  public:
    using value_type = chunk;
    using difference_type = std::ptrdiff_t;

    iterator() = default;
    explicit iterator(std::shared_ptr<detail::chunk_reader> reader) : reader_{std::move(reader)} {}

    const chunk& operator*() const;
    const chunk* operator->() const { return &**this; }
    iterator& operator++();
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t) const;

  private:
    std::shared_ptr<detail::chunk_reader> reader_;
  };

  explicit chunks(std::vector<std::string> paths, chunk_options options = {});

  template <detail::path_like Path>
  explicit chunks(const Path& path, chunk_options options = {})
      : chunks{std::vector<std::string>{std::string(path)}, std::move(options)} {}

  template <class Paths>
    requires(
        !detail::path_like<Paths> &&
        detail::path_like<std::iter_value_t<decltype(std::begin(std::declval<const Paths&>()))>>)
  explicit chunks(const Paths& paths, chunk_options options = {})
      : chunks{std::vector<std::string>(std::begin(paths), std::end(paths)), std::move(options)} {}

  /// Starts from the first input. After `stop` the range ends, also while it waits for a pipe.
  [[nodiscard]] iterator begin(std::stop_token stop = {}) const;
  [[nodiscard]] std::default_sentinel_t end() const { return {}; }

  /// About how many chunks there are, unless an input is a pipe.
  [[nodiscard]] std::optional<std::int64_t> size_hint() const;

  /// The first `size` bytes of the first input, cut anywhere; fewer if it ends or `stop` comes.
  /// They are not used up, so call this before `begin` to find out what kind of file it is.
  [[nodiscard]] chunk head(std::int64_t size, std::stop_token stop = {});

  /// Replaces `chunk_options::breaks`, before `begin`.
  void break_at(std::string breaks);

private:
  std::vector<std::string> paths_;
  chunk_options options_;
  /// What `head` has opened, until `begin` takes it.
  mutable std::shared_ptr<detail::chunk_reader> opened_;
};

} // namespace troupe
