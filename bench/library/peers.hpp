#pragma once

// The same loop in each library.

#include "library/rows.hpp"

#include <troupe/for_each.hpp>
#include <troupe/map.hpp>

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

namespace bench {

template <class Body>
void tbb_for(std::size_t size, Body body) {
  tbb::parallel_for(tbb::blocked_range<std::size_t>{0, size}, [&](const auto& part) {
    const Body own = body;
    for (std::size_t at = part.begin(), end = part.end(); at != end; ++at) {
      own(at);
    }
  });
}

/// The best of OpenMP's schedules for even items.
template <class Body>
void openmp_for(std::size_t size, Body body) {
#pragma omp parallel for schedule(static) firstprivate(body)
  for (std::size_t at = 0; at < size; ++at) {
    body(at);
  }
}

/// The best for uneven ones.
template <class Body>
void openmp_dynamic_for(std::size_t size, Body body) {
#pragma omp parallel for schedule(dynamic) firstprivate(body)
  for (std::size_t at = 0; at < size; ++at) {
    body(at);
  }
}

/// Ways to make a new vector of `fn`'s results.
template <class Item, class Function>
std::vector<contender> mapping(const std::vector<Item>& items, Function fn, int calls = 1) {
  using results = std::vector<std::invoke_result_t<Function, const Item&>>;
  const auto into = [&items, fn](results& out) {
    return [in = items.data(), to = out.data(), fn](std::size_t at) { to[at] = fn(in[at]); };
  };
  return {repeated("troupe", calls, [&items, fn] { keep(troupe::map(items, fn)); }),
          repeated("oneTBB", calls,
                   [&items, into] {
                     results out(items.size());
                     tbb_for(items.size(), into(out));
                     keep(out);
                   }),
          repeated("OpenMP", calls, [&items, into] {
            results out(items.size());
            openmp_for(items.size(), into(out));
            keep(out);
          })};
}

/// Ways to change items in place.
template <class Item, class Function>
std::vector<contender> updating(std::vector<Item>& items, Function fn, int calls = 1) {
  const auto body = [data = items.data(), fn](std::size_t at) { fn(data[at]); };
  return {repeated("troupe", calls, [&items, fn] { troupe::for_each(items, fn); }),
          repeated("oneTBB", calls, [&items, body] { tbb_for(items.size(), body); }),
          repeated("OpenMP", calls, [&items, body] { openmp_for(items.size(), body); })};
}

} // namespace bench
