#include "memory.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

namespace troupe::detail {

namespace {

constexpr std::size_t least_kept = std::size_t{64} << 10;
constexpr std::size_t most_kept = std::size_t{16} << 20;

/// Blocks that were in use lately, `most_kept` bytes in all.
class spare_blocks {
public:
  std::unique_ptr<char[]> take(std::size_t size) {
    const std::lock_guard lock{mutex_};
    // The newest is the likeliest to be in a cache.
    const auto found = std::find_if(blocks_.rbegin(), blocks_.rend(),
                                    [size](const block& each) { return each.size == size; });
    if (found == blocks_.rend()) {
      return std::make_unique_for_overwrite<char[]>(size);
    }
    auto bytes = std::move(found->bytes);
    blocks_.erase(found.base() - 1);
    total_ -= size;
    return bytes;
  }

  void keep(std::unique_ptr<char[]> bytes, std::size_t size) {
    const std::lock_guard lock{mutex_};
    blocks_.push_back({std::move(bytes), size});
    for (total_ += size; total_ > most_kept; blocks_.erase(blocks_.begin())) {
      total_ -= blocks_.front().size;
    }
  }

private:
  struct block {
    std::unique_ptr<char[]> bytes;
    std::size_t size;
  };

  std::mutex mutex_;
  std::vector<block> blocks_;
  std::size_t total_ = 0;
};

} // namespace

std::shared_ptr<char[]> allocate_text(std::size_t size) {
  if (size < least_kept || size > most_kept / 2) {
    return std::make_unique_for_overwrite<char[]>(size);
  }
  // Never destroyed: workers may still hold chunks when the program exits.
  static auto* const spares = new spare_blocks;
  size = (size + least_kept - 1) / least_kept * least_kept;
  return {spares->take(size).release(),
          [size](char* bytes) { spares->keep(std::unique_ptr<char[]>{bytes}, size); }};
}

std::ptrdiff_t count_byte(std::string_view text, char byte) {
  // Tallies as narrow as the bytes let the compiler count a whole vector with one subtraction.
  constexpr std::size_t lanes = 64;
  constexpr std::size_t rounds = 255;
  std::ptrdiff_t total = 0;
  for (; text.size() >= lanes * rounds; text.remove_prefix(lanes * rounds)) {
    unsigned char tallies[lanes] = {};
    for (std::size_t round = 0; round < rounds; ++round) {
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        tallies[lane] += text[round * lanes + lane] == byte ? 1 : 0;
      }
    }
    for (const auto tally : tallies) {
      total += tally;
    }
  }
  return total + std::count(text.begin(), text.end(), byte);
}

} // namespace troupe::detail
