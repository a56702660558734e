// The table starts with 16 groups of 8 values, 0 to 127. A page has 64 blocks.
#include "encryption_engine/read_memoizer.h"

#include "controller/pencil.h"

namespace secnvm::test {
namespace {

struct Memoizing {
  explicit Memoizing(const Settings& changes = {})
      : settings(encrypted + memoized + with("block_bytes", 64) + changes) {}

  bool ends_in_update(uint64_t block) {
    memoizer.look_up(200, false);  // No read raises a counter above the highest so far.
    memoizer.consider_update(++ticket, {block}, counters);
    return memoizer.take_update(ticket);
  }

  Settings settings;
  Scheme scheme{settings};
  Statistics tally;
  engine::ReadMemoizer memoizer{tally, settings, scheme};
  Block counters{64};
  Ticket ticket = 0;
};

TEST(ReadMemoizer, ReportsItsLookups) {
  Memoizing rig;
  EXPECT_TRUE(rig.memoizer.look_up(127, false));
  EXPECT_FALSE(rig.memoizer.look_up(128, false));
  rig.memoizer.report();
  EXPECT_EQ(rig.tally[engine::memo_history[0].lookups], 2U);
  EXPECT_EQ(rig.tally[engine::memo_history[0].hits], 1U);
}

TEST(ReadMemoizer, APageHasOneUpdateAtATime) {
  Memoizing rig;
  EXPECT_TRUE(rig.ends_in_update(0));
  EXPECT_FALSE(rig.ends_in_update(63));
  EXPECT_TRUE(rig.ends_in_update(64));
  rig.memoizer.release_page({0});
  EXPECT_TRUE(rig.ends_in_update(63));
}

TEST(ReadMemoizer, OnlyTheUpdatesOwnWriteReleasesThePageAndCostsAnAccess) {
  Memoizing rig;
  EXPECT_TRUE(rig.ends_in_update(0));
  rig.memoizer.raise({1}, rig.counters, /*for_read=*/false);
  EXPECT_FALSE(rig.ends_in_update(2));
  rig.memoizer.raise({0}, rig.counters, /*for_read=*/true);
  EXPECT_TRUE(rig.ends_in_update(2));
  EXPECT_EQ(rig.tally[engine::memo_statistics.budget_spent], 1U);
}

TEST(ReadMemoizer, WithoutABudgetNoReadEndsInAnUpdate) {
  EXPECT_FALSE(Memoizing(with("memo.budget", "0%")).ends_in_update(0));
}

}  // namespace
}  // namespace secnvm::test
