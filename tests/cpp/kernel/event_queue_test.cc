// The embedded host's queue against a sorted set, below and far above the length of its list.
#include "hosts/embedded/event_queue.h"

#include <gtest/gtest.h>

#include <set>
#include <tuple>

#include "kernel/random.h"

namespace secnvm::test {
namespace {

TEST(EventQueue, TakesEventsByTimeThenPortThenTheOrderSent) {
  for (const uint64_t most_pending : {5, 70, 2000}) {
    Random random(most_pending);
    EventQueue queue;
    std::set<std::tuple<Time, uint16_t, uint64_t>> expected;
    for (uint64_t sent = 0; sent < 30000 || !expected.empty();) {
      if (sent < 30000 && random.below(most_pending) >= expected.size()) {
        const Time delay(random.below(random.below(2) == 0 ? 3 : 200));
        const Port port{static_cast<uint16_t>(random.below(3))};
        EventQueue::Event& event = queue.blank();
        event.timer.subject = sent;
        queue.push(event, port, delay);
        expected.emplace(queue.now() + delay, port.kind, sent++);
        continue;
      }
      queue.pop([&](const EventQueue::Event& event) {
        ASSERT_EQ(std::tuple(queue.now(), event.port.kind, event.timer.subject), *expected.begin());
      });
      expected.erase(expected.begin());
    }
    EXPECT_TRUE(queue.empty());
  }
}

}  // namespace
}  // namespace secnvm::test
