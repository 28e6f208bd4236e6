// Batch sizes, credit and dealing, step by step with nothing running.

#include "policy/credit_window.hpp"
#include "policy/dealer.hpp"
#include "policy/small_job.hpp"
#include "policy/strip_loop.hpp"

#include "actors/scripted_job.hpp"
#include "support/catch.hpp"

namespace troupe::actors {
namespace {

using namespace std::chrono_literals;
using bounds = std::pair<count_t, count_t>;

constexpr clock::time_point dawn{1h};

bounds bounds_of(const span& items) {
  return {items.begin, items.end};
}

bounds bounds_of(const batch_ptr& dealt) {
  return dealt ? bounds_of(dealt->whole()) : bounds{-1, -1};
}

std::shared_ptr<block> full_block(count_t first, count_t size) {
  auto made = std::make_shared<block>(first, size);
  made->filled = size;
  return made;
}

settings with_workers(count_t workers) {
  settings how;
  how.workers = workers;
  return how;
}

/// Runs a batch to its end, at `cost` an item.
void complete(dealer& deals, const batch_ptr& dealt, duration cost) {
  const auto strip = dealt->claim(dealt->whole().size());
  deals.settle(dealt, {strip.end - strip.begin, (strip.end - strip.begin) * cost});
}

TEST_CASE("a size starts at one, grows sixteenfold at most, and shrinks at once") {
  sizer sizes{1ms, 5000};
  CHECK(sizes.size() == 1);
  for (const count_t expected : {16, 256, 4096, 5000}) {
    sizes.observe({sizes.size(), sizes.size() * 10ns});
    CHECK(sizes.size() == expected);
  }
  sizes.observe({10, 5ms});
  CHECK(sizes.size() == 1);
}

TEST_CASE("a batch's owner claims from the front and others take from the back") {
  batch items{{full_block(0, 200), 100, 110}, dawn};
  CHECK(items.claim(2).end == 102);
  CHECK(bounds_of(items.split()) == bounds{106, 110});
  CHECK(items.claim(1).left == 3);
  CHECK(bounds_of(items.withdraw()) == bounds{103, 106});
  const batch::strip none = items.claim(5);
  CHECK(none.begin == none.end);

  batch lone{{full_block(0, 1), 0, 1}, dawn};
  CHECK(lone.split().size() == 0);
}

TEST_CASE("the dealer's batches follow measured time") {
  dealer deals{{.total = 1'000'000}, with_workers(2)};
  deals.add(full_block(0, 1'000'000));
  count_t size = 0;
  for (const count_t expected : {1, 16, 256}) {
    const batch_ptr dealt = deals.deal(dawn);
    CHECK(dealt->whole().size() == expected);
    complete(deals, dealt, 1us);
  }
  size = deals.deal(dawn)->whole().size();
  CHECK(std::abs(size - batch_time / 1us) <= 1);
}

TEST_CASE("an idle worker gets half of what a busy one has not claimed") {
  dealer deals{{.total = 17}, with_workers(1)};
  deals.add(full_block(0, 17));
  complete(deals, deals.deal(dawn), 1ns);
  const batch_ptr busy = deals.deal(dawn);
  REQUIRE(bounds_of(busy) == bounds{1, 17});
  busy->claim(4);
  CHECK(bounds_of(deals.deal(dawn)) == bounds{11, 17});
  CHECK(busy->claim(100).end == 11);
}

TEST_CASE("a fixed batch is never split") {
  settings how = with_workers(4);
  how.batch = 10;
  dealer deals{{.total = 15}, how};
  deals.add(full_block(0, 15));
  CHECK(bounds_of(deals.deal(dawn)) == bounds{0, 10});
  CHECK(bounds_of(deals.deal(dawn)) == bounds{10, 15});
  CHECK(deals.deal(dawn + 1h) == nullptr);
}

TEST_CASE("items that come back are dealt first, or withdrawn in input order") {
  dealer deals{{.total = 10}, with_workers(2)};
  deals.add(full_block(0, 10));
  const batch_ptr first = deals.deal(dawn);
  const batch_ptr second = deals.deal(dawn);
  deals.settle(second, {});
  deals.settle(first, {});
  SECTION("dealt") {
    CHECK(bounds_of(deals.deal(dawn)) == bounds{0, 1});
  }
  SECTION("withdrawn") {
    std::vector<bounds> left;
    for (const span& each : deals.withdraw()) {
      left.push_back(bounds_of(each));
    }
    CHECK(left == std::vector<bounds>{{0, 1}, {1, 2}, {2, 10}});
  }
}

TEST_CASE("a block that stays open for a whole interval gives up its items") {
  dealer deals{{.input = supply::stepped, .total = {}}, with_workers(2)};
  const auto items = std::make_shared<block>(0, 100);
  deals.open(items);
  items->filled = 1;
  deals.look();
  CHECK(deals.deal(dawn) == nullptr);
  deals.look();
  CHECK(items->hurry);
  CHECK(bounds_of(deals.deal(dawn)) == bounds{0, 1});
  items->filled = 2;
  deals.add(items);
  CHECK(bounds_of(deals.deal(dawn)) == bounds{1, 2});
  CHECK_FALSE(deals.needs_look());
}

TEST_CASE("credit covers items until they are delivered") {
  settings how = with_workers(2);
  how.batch = 4;
  how.window = 10;
  credit_window window{{.input = supply::stepped, .total = {}, .streamed = true}, how};
  for (int blocks = 0; blocks < 2; ++blocks) {
    CHECK(window.room() == 4);
    window.take({4, 1us});
  }
  CHECK(window.room() == 0);
  window.finish({8, 1us});
  CHECK(window.room() == 0);
  window.deliver(1);
  CHECK(window.room() == 0);
  window.deliver(1);
  CHECK(window.room() == 4);
}

TEST_CASE("the default window is bounded, however quick the items") {
  credit_window window{{.input = supply::stepped, .total = {}, .streamed = true}, with_workers(2)};
  for (count_t size = 0; (size = window.room()) > 0 && window.taken() < 10'000'000;) {
    window.take({size, 0ns});
    window.finish({size, 0ns});
  }
  CHECK(window.taken() <= 2 * 4 * 16'384);
  window.deliver(1);
  CHECK(window.room() == 1);
}

TEST_CASE("a sized input that buffers nothing needs no credit") {
  CHECK(credit_window{{.total = 1'000'000}, with_workers(2)}.room() == 1'000'000);
}

TEST_CASE("a strip loop stops at an error and gives back what it had claimed") {
  test::scripted_job work{{.total = 1'000'000}};
  work.bad_item = 5000;
  const verdict running;
  strip_loop loop{work, work.shape(), with_workers(1), running};
  batch items{{full_block(0, 10'000), 0, 10'000}, dawn};
  const strip_loop::result ran = loop.run(items);
  CHECK(ran.failed_index == 5000);
  CHECK(ran.done.items == 5000);
  CHECK(ran.unstarted.begin == 5001);
  CHECK(ran.unstarted.size() + items.withdraw().size() == 4999);
  CHECK(work.longest_strip <= 256);
}

TEST_CASE("only a job that was quick before, and may stay, starts on the calling thread") {
  std::atomic<float> cost{0};
  test::scripted_job work{{.total = 100, .known_cost = &cost}};
  settings how;
  how.may_stay = true;
  const auto items_run = [&] {
    outcome result;
    run_small(work, work.shape(), how, result);
    return result.alone.items;
  };
  CHECK(items_run() == 0);
  cost = 1e6F;
  CHECK(items_run() == 0);
  cost = 1;
  CHECK(items_run() > 0);
  how.may_stay = false;
  CHECK(items_run() == 0);
}

TEST_CASE("a small job's strips grow, though storing each item alone had made it look dear") {
  std::atomic<float> cost{300};
  test::scripted_job work{{.input = supply::stepped, .total = 100, .known_cost = &cost}};
  settings how;
  how.may_stay = true;
  outcome result;
  // A run that is held up ends after its first item.
  while (result.alone.items <= 1) {
    result = {};
    run_small(work, work.shape(), how, result);
  }
  CHECK(work.longest_strip > 1);
}

} // namespace
} // namespace troupe::actors
