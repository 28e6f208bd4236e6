// Streams and channels.

#include "library/rows.hpp"

#include <troupe/channel.hpp>
#include <troupe/stream.hpp>

#include <fmt/core.h>
#include <tbb/concurrent_queue.h>
#include <tbb/parallel_pipeline.h>

#include <unistd.h>

#include <fstream>
#include <thread>

namespace bench {
namespace {

using std::uint64_t;

/// A single-pass range with no size.
auto generator(uint64_t count) {
  return std::views::iota(uint64_t{0}) |
         std::views::take_while([count](uint64_t x) { return x < count; });
}

template <class Function, class Read>
void tbb_pipeline(std::size_t tokens, uint64_t count, Function fn, Read read) {
  using result = std::invoke_result_t<Function, uint64_t>;
  uint64_t next = 0;
  const auto generate = [&](tbb::flow_control& flow) {
    if (next == count) {
      flow.stop();
    }
    return next++;
  };
  tbb::parallel_pipeline(
      tokens, tbb::make_filter<void, uint64_t>(tbb::filter_mode::serial_in_order, generate) &
                  tbb::make_filter<uint64_t, result>(tbb::filter_mode::parallel, fn) &
                  tbb::make_filter<result, void>(tbb::filter_mode::serial_in_order, read));
}

template <class Function>
void pipeline_row(std::string_view work, uint64_t count, Function fn) {
  const auto read = [](const auto& result) { keep(result); };
  std::vector<contender> all{timed("troupe", [&] {
    for (const auto& result : troupe::stream(generator(count), fn)) {
      read(result);
    }
  })};
  for (const std::size_t tokens : {1, 4, 64}) {
    all.push_back(timed(fmt::format("oneTBB ({} tokens)", tokens),
                        [=] { tbb_pipeline(tokens, count, fn, read); }));
  }
  row(work, 3, all);
}

/// The median time of an item there and back.
double round_trip(const std::function<void()>& trip, std::chrono::microseconds idle) {
  std::vector<double> times;
  for (int each = 0; each < 200; ++each) {
    std::this_thread::sleep_for(idle);
    times.push_back(seconds(trip));
  }
  return median(times);
}

void lone_item_row() {
  const std::chrono::microseconds idle{1000};
  row("a lone item, channel to stream to reader, after 1 ms idle", 3,
      {{"troupe", [&] {
          troupe::channel<uint64_t> in{64};
          auto results = troupe::stream(in, trivial);
          auto at = results.begin();
          return round_trip([&] { in.push(1), keep(*at), ++at; }, idle);
        }}});
}

void channel_row(std::int64_t capacity) {
  constexpr uint64_t count = 1'000'000;
  const auto pass = [](auto push, auto pop) {
    const std::jthread writer{[&] { std::ranges::for_each(generator(count), push); }};
    std::ranges::for_each(generator(count), pop);
  };
  row(fmt::format("1M items through a channel of {}", capacity), 3,
      {timed("troupe",
             [&] {
               troupe::channel<uint64_t> items{capacity};
               pass([&](uint64_t x) { items.push(x); }, [&](uint64_t) { keep(items.pop()); });
             }),
       timed("oneTBB", [&] {
         tbb::concurrent_bounded_queue<uint64_t> items;
         items.set_capacity(capacity);
         pass([&](uint64_t x) { items.push(x); }, [&](uint64_t x) { items.pop(x); });
       })});
}

void fed_stream_row() {
  constexpr uint64_t count = 1'000'000;
  const auto with_troupe = [] {
    troupe::channel<uint64_t> in{64};
    const std::jthread writer{[&] {
      std::ranges::for_each(generator(count), [&](uint64_t x) { in.push(x); });
      in.close();
    }};
    std::ranges::for_each(troupe::stream(in, trivial), keep<uint64_t>);
  };
  const auto with_tbb = [] {
    tbb::concurrent_bounded_queue<uint64_t> in;
    in.set_capacity(64);
    const std::jthread writer{
        [&] { std::ranges::for_each(generator(count), [&](uint64_t x) { in.push(x); }); }};
    const auto pop_and_work = [&](uint64_t x) { return in.pop(x), trivial(x); };
    tbb_pipeline(1, count, pop_and_work, keep<uint64_t>);
  };
  row("1M items from a thread, through a channel of 64 and a stream", 3,
      {timed("troupe", with_troupe), timed("oneTBB", with_tbb)});
}

double resident_mebibytes() {
  double pages = 0;
  std::ifstream{"/proc/self/statm"} >> pages >> pages;
  return pages * getpagesize() / (1 << 20);
}

void endless_row() {
  const std::string_view work = "an endless stream's memory";
  if (!wanted(work)) {
    return;
  }
  uint64_t read = 0;
  double early = 0;
  for ([[maybe_unused]] const uint64_t x : troupe::stream(std::views::iota(uint64_t{0}), trivial)) {
    if (++read == 10'000'000) {
      early = resident_mebibytes();
    } else if (read == 100'000'000) {
      fmt::print("| {} | {:.1f} MiB after 10M items, {:.1f} after 100M | | |\n", work, early,
                 resident_mebibytes());
      return;
    }
  }
}

} // namespace

void stream_rows() {
  pipeline_row("ordered stream, 5M small items", 5'000'000, trivial);
  pipeline_row("ordered stream, 1M strings", 1'000'000,
               [](uint64_t x) { return "a string on the heap " + std::to_string(x); });
  pipeline_row("ordered stream, 20,000 items of 10 µs", 20'000,
               [steps = 10 * steps_a_microsecond()](uint64_t x) { return spin(x, steps); });
  lone_item_row();
  channel_row(64);
  channel_row(4096);
  fed_stream_row();
  endless_row();
}

} // namespace bench
