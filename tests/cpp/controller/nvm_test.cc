// The PCM device: tRCD 150, tCL 15, tCWD 13, tWR 500, tFAW 50 and tWTR 7.5 ns, and 10 ns on the bus
// for a block of 128 bytes. A row has two blocks.
#include "controller/pencil.h"

namespace secnvm::test {
namespace {

const Settings a_block_in_each_bank = with("nvm.mapping", "row-column-rank-bank");

Settings one_rank(uint64_t banks) {
  return a_block_in_each_bank + with("nvm.ranks", 1) + with("nvm.banks", banks);
}

TEST(Nvm, ARowMissReadsTheArrayFirst) {
  EXPECT_NEAR(time_of(with("block_bytes", 64), {read(0)}), 150 + 15 + 5, link_slack_ns);
  EXPECT_NEAR(time_of(with("block_bytes", 128), {read(0)}), 150 + 15 + 10, link_slack_ns);
  EXPECT_NEAR(time_of(with("block_bytes", 256), {read(0)}), 150 + 15 + 20, link_slack_ns);
}

TEST(Nvm, ARowStaysOpen) {
  EXPECT_NEAR(time_of(one_bank, {read(1)}, {read(0)}), 15 + 10, link_slack_ns);
  EXPECT_NEAR(time_of(one_bank, {read(2)}, {read(0)}), 150 + 15 + 10, link_slack_ns);
  EXPECT_EQ(run(one_bank + with("nvm.row_size", "1KiB"), sweep(read, 16))["nvm.row_hits"], 14U);
}

TEST(Nvm, AWriteHitsTheRowThatAReadOrAWriteLeftOpen) {
  const auto hits = [](const Script& script) {
    return run(one_bank + no_coalescing, one_at_a_time(script))["nvm.write_row_hits"];
  };
  EXPECT_EQ(hits({read(0), write(1)}), 1U);
  EXPECT_EQ(hits({write(0), write(1), write(2), write(3), write(0)}), 2U);
}

TEST(Nvm, TheWriteModeSaysWhatAMissCostsAndWhatFollowsAHit) {
  const auto to_the_array = [](const char* mode, const Script& script) {
    return run(one_bank + no_coalescing + with("nvm.write_mode", mode), script)
        .ratio("latency.array_write_ns");
  };
  EXPECT_NEAR(to_the_array("direct", {write(0)}), 523, link_slack_ns);
  EXPECT_NEAR(to_the_array("pulse", {write(0)}), 150 + 523, link_slack_ns);
  EXPECT_NEAR(to_the_array("recovery", {write(0)}), 150 + 523, link_slack_ns);
  // Means of two writes to one row. In recovery, the second is only a burst behind the first.
  EXPECT_NEAR(to_the_array("direct", sweep(write, 2)), 523 + 523 / 2.0, link_slack_ns);
  EXPECT_NEAR(to_the_array("pulse", sweep(write, 2)), 673 + 523 / 2.0, link_slack_ns);
  EXPECT_NEAR(to_the_array("recovery", sweep(write, 2)), 673 + 10 / 2.0, link_slack_ns);
  // Another row waits until the first is in the array.
  EXPECT_NEAR(to_the_array("recovery", sweep(write, 2, 2)), 673 + 673 / 2.0, link_slack_ns);
}

TEST(Nvm, AReadPassesWaitingWritesButNotOneThatHasBegun) {
  // The third write begins a burst of two, and is left out of it.
  const Settings queue = one_bank + with("wpq.entries", 8) + with("wpq.drain_threshold", "25%");
  EXPECT_NEAR(time_of(queue, {pause(600), read(100)}, sweep(write, 3)), 2 * 523 + 175,
              link_slack_ns);
}

TEST(Nvm, BanksReadSideBySideAndShareTheBus) {
  EXPECT_NEAR(time_of(one_rank(4), sweep(read, 4)), 165 + 4 * 10, link_slack_ns);
  // The next row is read while the last block is still on its way: 150 + 10 ns apart.
  EXPECT_NEAR(time_of(one_bank, sweep(read, 4, 2)), 4 * 160 + 15, link_slack_ns);
}

TEST(Nvm, BanksSetTheWriteBandwidth) {
  // In a queue of four, the eighth write commits when the fourth has been written.
  const Settings queue = no_coalescing + with("wpq.entries", 4);
  EXPECT_NEAR(time_of(queue + one_rank(4), sweep(write, 8)), 13 + 4 * 10 + 500, link_slack_ns);
  EXPECT_NEAR(time_of(queue + one_bank, sweep(write, 8)), 4 * 523, link_slack_ns);
}

TEST(Nvm, ARankOpensFourRowsInAWindow) {
  const Settings free_bus = with("nvm.t_burst", "0ns");
  EXPECT_NEAR(time_of(free_bus + one_rank(16), sweep(read, 4)), 165, link_slack_ns);
  EXPECT_NEAR(time_of(free_bus + one_rank(16), sweep(read, 5)), 50 + 165, link_slack_ns);
  EXPECT_NEAR(time_of(free_bus + one_rank(16), sweep(read, 9)), 100 + 165, link_slack_ns);
  EXPECT_NEAR(time_of(free_bus + one_rank(4) + with("nvm.ranks", 2), sweep(read, 8)), 165,
              link_slack_ns);
}

TEST(Nvm, AReadWaitsAfterAWriteToItsOwnRank) {
  // The write's data ends at 23 ns. At 24 ns comes a read of the other bank's open row.
  const Script script = {write(1), pause(24), read(2)};
  const Settings two_ranks = one_rank(1) + with("nvm.ranks", 2);
  EXPECT_NEAR(time_of(no_coalescing + one_rank(2), script, {read(0)}), 23 + 7.5 + 25,
              link_slack_ns);
  EXPECT_NEAR(time_of(no_coalescing + two_ranks, script, {read(0)}), 24 + 25, link_slack_ns);
}

TEST(Nvm, WearCountsTheWritesThatReachEachBlock) {
  const Script script = {write(0), write(0), write(1), write(0)};
  const Result result = run(no_coalescing, script);
  EXPECT_EQ(result["nvm.wear.blocks"], 2U);
  EXPECT_EQ(result["nvm.wear.max"], 3U);
  EXPECT_DOUBLE_EQ(result.ratio("nvm.wear.mean"), 2);
  EXPECT_EQ(run(insecure, script)["nvm.wear.max"], 1U);
}

TEST(Nvm, StrictPersistenceWearsTheCounterBlockMost) {
  EXPECT_EQ(run(anubis + no_coalescing, sweep(write, 20))["nvm.wear.max"], 20U);
}

}  // namespace
}  // namespace secnvm::test
