// Chunks between nodes: as their text, or as a location under the receiver's shared root.

#include <troupe/chunk.hpp>

#include "chunk_body.hpp"
#include "memory.hpp"

#include <algorithm>
#include <atomic>
#include <filesystem>

namespace troupe {

namespace {

namespace fs = std::filesystem;

std::mutex root_mutex;
fs::path shared_root = ".";
std::atomic<bool> confined{true};

/// `path` with every link and `..` resolved.
fs::path resolved(const fs::path& path, const std::string& name) {
  std::error_code error;
  auto real = fs::canonical(path, error);
  if (error) {
    throw input_error{name + ": " + error.message()};
  }
  return real;
}

} // namespace

void share_files_under(const std::string& root) {
  const std::lock_guard lock{root_mutex};
  shared_root = resolved(root, root);
}

void detail::share_all_files() {
  confined = false;
}

std::shared_ptr<const detail::file> detail::open_shared(const std::string& name) {
  const auto root = [] {
    const std::lock_guard lock{root_mutex};
    return resolved(shared_root, shared_root);
  }();
  // A file outside gets the same answer whether or not it exists.
  std::error_code error;
  const auto path = fs::weakly_canonical(root / name, error);
  if (error || (confined && std::ranges::mismatch(root, path).in1 != root.end())) {
    throw input_error{name + ": the file is outside this node's root, " + root.string()};
  }
  const auto size = fs::file_size(path, error);
  if (error) {
    throw input_error{name + ": " + error.message() + " (this node's root is " + root.string() +
                      ")"};
  }
  return std::make_shared<file>(path, name, static_cast<std::int64_t>(size), true);
}

std::string detail::samples_of(const file& in, std::int64_t offset, std::int64_t size) {
  constexpr std::int64_t count = 3;
  const auto each = std::min<std::int64_t>(size, 128);
  std::string samples(static_cast<std::size_t>(count * each), '\0');
  for (std::int64_t i = 0; i < count; ++i) {
    in.read(offset + (size - each) * i / (count - 1), each, samples.data() + i * each);
  }
  return samples;
}

detail::packed_chunk chunk::pack() const {
  const auto& from = body_->from();
  const auto* const in = body_->source();
  detail::packed_chunk packed{
      .file = from.name, .offset = offset(), .size = size(), .line_end = from.line_end, .bytes{}};
  if (in != nullptr && from.shared && in->path() != "-") {
    packed.file_size = in->size();
    packed.bytes = detail::samples_of(*in, offset(), size());
    return packed;
  }
  packed.first_line = line_at(offset());
  lend([&packed](std::string_view text) { packed.bytes = text; });
  if (in != nullptr) { // Saves the next chunk from reading this one again.
    in->note_line(offset() + size(),
                  packed.first_line + detail::count_byte(packed.bytes, from.line_end));
  }
  return packed;
}

void chunk::unpack(detail::packed_chunk packed) {
  detail::origin from{std::move(packed.file), packed.line_end};
  if (packed.file_size >= 0) {
    body_ = std::make_shared<detail::chunk_body>(std::move(from), packed.offset, packed.size,
                                                 packed.file_size, std::move(packed.bytes));
    return;
  }
  const auto text = std::make_shared<const std::string>(std::move(packed.bytes));
  body_ = std::make_shared<detail::chunk_body>(std::move(from), packed.offset, *text, text,
                                               packed.first_line);
}

} // namespace troupe
