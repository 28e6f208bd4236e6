#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace troupe {

namespace detail {

class chunk_body;

/// A chunk as it travels between nodes.
struct packed_chunk {
  std::string file;
  std::int64_t offset = 0;
  std::int64_t size = 0;
  /// For a location, the size of the file; else -1.
  std::int64_t file_size = -1;
  std::int64_t first_line = 0;
  char line_end = '\n';
  /// The text or, for a location, samples of it.
  std::string bytes;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(file, offset, size, file_size, first_line, line_end, bytes);
  }
};

/// For the children of `local_cluster`, which may read whatever their parent may.
void share_all_files();

} // namespace detail

/// An input cannot be read. The message names the place and the cause.
class input_error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// A piece of one input. A piece of a file is only a location until its text is asked for, so
/// workers do the reading. Copies share the text, and may be used from any thread.
class chunk {
public:
  /// An empty chunk of no input.
  chunk();
  explicit chunk(std::shared_ptr<const detail::chunk_body> body) : body_{std::move(body)} {}

  /// Loads the text on first use, and keeps it as long as the chunk or a copy lives.
  /// Throws `input_error` if the file has shrunk.
  [[nodiscard]] std::string_view text() const;
  operator std::string_view() const { return text(); }

  /// Lends the text to `use` for the length of the call, on this thread only. A large chunk is
  /// mapped, which saves a copy. If the file shrinks meanwhile, `use` sees zero bytes and `lend`
  /// throws `input_error`; to that end the first mapping installs a handler for SIGBUS.
  void lend(const std::function<void(std::string_view)>& use) const;

  /// The path as it was given, or "(standard input)".
  [[nodiscard]] const std::string& file() const;

  /// Where in its input the text starts, in bytes.
  [[nodiscard]] std::int64_t offset() const;
  [[nodiscard]] std::int64_t size() const;

  /// Whether this process can read the input again, as it cannot a pipe.
  [[nodiscard]] bool rereadable() const;

  /// The number, from 1, of the line that holds the input's byte `offset`, which must lie in this
  /// chunk unless it is `rereadable`. Meant for messages: it may read the file up to there.
  [[nodiscard]] std::int64_t line_at(std::int64_t offset) const;

  /// For cereal: a chunk travels as its text or, if `chunk_options::shared`, as its location.
  template <class Archive>
  void save(Archive& archive) const {
    archive(pack());
  }

  template <class Archive>
  void load(Archive& archive) {
    detail::packed_chunk packed;
    archive(packed);
    unpack(std::move(packed));
  }

private:
  [[nodiscard]] detail::packed_chunk pack() const;
  void unpack(detail::packed_chunk packed);

  std::shared_ptr<const detail::chunk_body> body_;
};

/// Sets the folder in which this process looks for chunks that arrive as locations, and outside
/// which it reads none. At first that is the working folder.
void share_files_under(const std::string& root);

} // namespace troupe
