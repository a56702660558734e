// With 64-byte blocks a page has 64 of them, and the overflow of one minor changes all the others.
#include "encryption_engine/reencryptor.h"

#include "controller/pencil.h"

namespace secnvm::test {
namespace {

struct Overflowing {
  explicit Overflowing(const Settings& changes = {})
      : settings(encrypted + with("block_bytes", 64) + changes) {}

  // Block 1 is written 5 times, and then the page's first block until it overflows.
  Persist overflow(BlockNumber first) {
    const Slot slot = scheme.layout.counter_of(first);
    Block counters(64);
    scheme.counters->format().try_raise(counters, 1, 5);
    scheme.counters->format().try_raise(counters, 0, 127);
    return reencryptor.begin(first, counters,
                             scheme.counters->incremented(slot, counters).counters);
  }

  // The old counters of the blocks that enter page 0's window.
  std::map<uint64_t, uint64_t> fill() {
    std::map<uint64_t, uint64_t> read;
    reencryptor.fill_window({0}, [&](BlockNumber at, uint64_t old) { read[at.value] = old; });
    return read;
  }

  Settings settings;
  Scheme scheme{settings};
  Statistics tally;
  engine::Reencryptor reencryptor{tally, settings, scheme};
};

TEST(Reencryptor, ReadsAWindowOfTheOtherBlocksUnderTheirOldCounters) {
  Overflowing rig(with("engine.reencryption_window", 2));
  EXPECT_EQ(rig.overflow({0}).cause, Persist::Cause::overflow);
  EXPECT_EQ(rig.fill(), (std::map<uint64_t, uint64_t>{{1, 5}, {2, 0}}));
  EXPECT_TRUE(rig.fill().empty());
  rig.reencryptor.leave_window({1});
  EXPECT_EQ(rig.fill(), (std::map<uint64_t, uint64_t>{{3, 0}}));
}

TEST(Reencryptor, ABlockIsPendingUntilItsCommit) {
  Overflowing rig;
  rig.overflow({0});
  EXPECT_FALSE(rig.reencryptor.is_pending({0}));
  EXPECT_FALSE(rig.reencryptor.is_pending({65}));
  // Its persist leaves the bits of blocks 2 to 63 in the status register.
  EXPECT_EQ(rig.reencryptor.persist_for({1}).registers.at(0).value, ~uint64_t{3});
  EXPECT_TRUE(rig.reencryptor.is_pending({1}));
  rig.reencryptor.commit({1});
  EXPECT_FALSE(rig.reencryptor.is_pending({1}));
}

TEST(Reencryptor, EndsWithThe63rdBlockAndCountsNoneAfterTheWarmUpThatItBeganIn) {
  Overflowing rig;
  rig.overflow({0});
  rig.fill();
  for (uint64_t block = 1; block < 64; ++block) {
    if (block == 11) rig.reencryptor.end_warm_up();
    EXPECT_TRUE(rig.reencryptor.commit({block}));
    rig.reencryptor.leave_window({block});
    rig.fill();
    EXPECT_EQ(rig.reencryptor.try_to_end({block}), block == 63);
  }
  EXPECT_EQ(rig.tally[engine::reencrypted_blocks], 10U);
}

TEST(Reencryptor, APageHasOneOverflowAtATimeAndEachItsOwnRegister) {
  Overflowing rig(with("engine.max_overflows", 2));
  const Register first = rig.overflow({0}).registers.at(0).target;
  EXPECT_FALSE(rig.reencryptor.ask_to_begin({1}));
  EXPECT_TRUE(rig.reencryptor.ask_to_begin({64}));
  EXPECT_NE(rig.overflow({64}).registers.at(0).target.index, first.index);
  EXPECT_FALSE(rig.reencryptor.ask_to_begin({128}));
  EXPECT_FALSE(rig.reencryptor.stalls_admission());
}

TEST(Reencryptor, APageWithoutAPlaceCanStallAllRequests) {
  Overflowing rig(with("engine.overflow_stalls_all", "true"));
  EXPECT_TRUE(rig.reencryptor.receive(OverflowPlace::wanted));
  EXPECT_FALSE(rig.reencryptor.ask_to_begin({0}));
  EXPECT_TRUE(rig.reencryptor.stalls_admission());
  EXPECT_FALSE(rig.reencryptor.receive(OverflowPlace::returned));
  EXPECT_FALSE(rig.reencryptor.stalls_admission());
}

TEST(Reencryptor, ANodeStallsAllRequestsAndGetsTheNextPlace) {
  Overflowing rig;
  rig.overflow({0});
  EXPECT_FALSE(rig.reencryptor.receive(OverflowPlace::wanted));
  EXPECT_TRUE(rig.reencryptor.stalls_admission());
  EXPECT_TRUE(rig.reencryptor.receive(OverflowPlace::returned));
  EXPECT_FALSE(rig.reencryptor.ask_to_begin({64}));
}

}  // namespace
}  // namespace secnvm::test
