#pragma once

// Results whose number is not known beforehand: workers pile them up, and then move them to one
// vector.

#include <troupe/detail/keyed/passes.hpp>
#include <troupe/detail/keyed/pile.hpp>
#include <troupe/detail/vector_sinks.hpp>

namespace troupe::detail {

/// Moves the rows of all piles into one vector. Workers do it if they are many.
template <class Row>
std::vector<Row> gather(passes& call, std::vector<pile<Row>> piles) {
  std::vector<std::size_t> starts{0};
  for (const pile<Row>& each : piles) {
    starts.push_back(starts.back() + each.size());
  }
  if constexpr (std::is_nothrow_move_constructible_v<Row> && !std::same_as<Row, bool>) {
    if (constexpr std::size_t many_bytes = 1 << 20; starts.back() * sizeof(Row) >= many_bytes) {
      result_array<Row> all{starts.back()};
      try {
        call.spread(piles.size(), [&](std::size_t each) {
          Row* next = all.data() + starts[each];
          piles[each].drain([&](Row&& row) { std::construct_at(next++, std::move(row)); });
        });
      } catch (...) {
        for (std::size_t each = 0; each < piles.size(); ++each) {
          std::destroy(all.data() + starts[each],
                       all.data() + starts[each + 1] - piles[each].size());
        }
        throw;
      }
      return std::move(all).finish();
    }
  }
  std::vector<Row> all;
  all.reserve(starts.back());
  for (pile<Row>& each : piles) {
    each.drain([&](Row&& row) { all.push_back(std::move(row)); });
  }
  return all;
}

/// The sink of a kernel that gives any number of rows for an item.
template <class Row>
class pile_sink {
  /// The rows of the items from `begin` up to `end`.
  struct stretch {
    count_t begin;
    count_t end;
    pile<Row> rows;
  };

public:
  static constexpr bool streamed = false;

  void ended() noexcept {}

  /// The piles in input order.
  std::vector<pile<Row>> take() {
    std::vector<stretch*> ordered;
    stretches_.visit([&](stretch& each) { ordered.push_back(&each); });
    std::ranges::sort(ordered, {}, &stretch::begin);
    std::vector<pile<Row>> piles;
    piles.reserve(ordered.size());
    for (stretch* each : ordered) {
      piles.push_back(std::move(each->rows));
    }
    return piles;
  }

  class writer {
  public:
    explicit writer(pile_sink& sink) : stretches_{sink.stretches_.add()} {}

    template <class Fill>
    void write(count_t first, count_t size, const count_t& /*done*/, Fill fill) {
      if (stretches_.empty() || stretches_.back().end != first) {
        stretches_.push_back({first, first, {}});
      }
      stretch& current = stretches_.back();
      current.end += size;
      strip_.results.clear();
      fill(strip_);
      for (stored<Row>& row : strip_.results) {
        current.rows.push_back(std::move(unwrap(row)));
      }
    }
    void rest() {}

  private:
    std::vector<stretch>& stretches_;
    piece_of<Row> strip_;
  };

private:
  worker_lists<stretch> stretches_;
};

} // namespace troupe::detail
