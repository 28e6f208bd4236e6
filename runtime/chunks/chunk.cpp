#include <troupe/chunk.hpp>

#include "chunk_body.hpp"
#include "mapping.hpp"
#include "memory.hpp"

namespace troupe {

namespace detail {

chunk_body::chunk_body(origin from, std::int64_t offset, std::string_view text,
                       std::shared_ptr<const void> owner, std::int64_t first_line)
    : from_{std::move(from)}, offset_{offset}, size_{std::ssize(text)}, first_line_{first_line},
      owner_{std::move(owner)}, text_{text} {}

chunk_body::chunk_body(origin from, std::int64_t offset, std::int64_t size,
                       std::shared_ptr<const file> in)
    : from_{std::move(from)}, offset_{offset}, size_{size}, file_{std::move(in)} {}

chunk_body::chunk_body(origin from, std::int64_t offset, std::int64_t size, std::int64_t file_size,
                       std::string samples)
    : from_{std::move(from)}, offset_{offset}, size_{size},
      claim_{claim{file_size, std::move(samples)}} {}

const file* chunk_body::source() const {
  const std::lock_guard lock{loading_};
  if (claim_ && !file_) {
    auto copy = open_shared(from_.name);
    if (copy->size() != claim_->file_size) {
      throw input_error{from_.name + ": this node's copy differs: it has " +
                        std::to_string(copy->size()) + " bytes, not " +
                        std::to_string(claim_->file_size)};
    }
    if (samples_of(*copy, offset_, size_) != claim_->samples) {
      throw input_error{from_.name + ": this node's copy differs in content, after byte " +
                        std::to_string(offset_)};
    }
    file_ = std::move(copy);
  }
  return file_.get();
}

std::string_view chunk_body::text() const {
  const auto* const in = source();
  const std::lock_guard lock{loading_};
  if (in != nullptr && !owner_) {
    const auto bytes = allocate_text(static_cast<std::size_t>(size_));
    in->read(offset_, size_, bytes.get());
    text_ = {bytes.get(), static_cast<std::size_t>(size_)};
    owner_ = bytes;
  }
  return text_;
}

std::int64_t chunk_body::line_at(std::int64_t offset) const {
  if (const auto* const in = source()) {
    return in->line_at(offset, from_.line_end);
  }
  if (offset < offset_ || offset > offset_ + size_) {
    throw std::out_of_range{"troupe::chunk::line_at: the offset is outside the chunk"};
  }
  const auto before = text_.substr(0, static_cast<std::size_t>(offset - offset_));
  return first_line_ + count_byte(before, from_.line_end);
}

} // namespace detail

chunk::chunk() : body_{std::make_shared<detail::chunk_body>(detail::origin{}, 0, "", nullptr, 1)} {}

std::string_view chunk::text() const {
  return body_->text();
}

void chunk::lend(const std::function<void(std::string_view)>& use) const {
  constexpr std::int64_t worth_mapping = 1 << 20;
  const auto* const in = body_->source();
  if (in == nullptr || size() < worth_mapping) {
    use(text());
    return;
  }
  const detail::mapping mapped{in->open()->get(), offset(), size()};
  const auto expect_intact = [&] {
    in->expect_size(offset() + size());
    if (mapped.lost()) {
      throw input_error{file() + ": the file shrank, or its disk failed, while it was being read"};
    }
  };
  try {
    use(mapped.text().empty() ? text() : mapped.text());
  } catch (...) {
    expect_intact(); // The loss is the cause of whatever `use` made of the zeros.
    throw;
  }
  expect_intact();
}

const std::string& chunk::file() const {
  return body_->from().name;
}

std::int64_t chunk::offset() const {
  return body_->offset();
}

std::int64_t chunk::size() const {
  return body_->size();
}

bool chunk::rereadable() const {
  return body_->source() != nullptr;
}

std::int64_t chunk::line_at(std::int64_t offset) const {
  return body_->line_at(offset);
}

} // namespace troupe
