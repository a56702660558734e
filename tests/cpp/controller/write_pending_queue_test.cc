// Coalescing, the drain threshold, back-pressure and forwarding. At the device, a write takes
// tCWD + burst + tWR = 13 + 10 + 500 = 523 ns.
#include "controller/pencil.h"
#include "write_pending_queue/pad_ledger.h"

namespace secnvm::test {
namespace {

uint64_t coalesced_when_rewritten(const Settings& scheme, uint64_t blocks) {
  return run(scheme, sweep(write, blocks) + Script{write(0)})["wpq.coalesced.data"];
}

TEST(WritePendingQueue, WritesOfOneMetadataBlockCoalesce) {
  // 16 + 1 + 2 + 1 blocks stay below the threshold of 32.
  const Result result = run(anubis, sweep(write, 16));
  EXPECT_EQ(counts(result, "nvm.writes"),
            (Counts{{"data", 16}, {"counter", 1}, {"mac", 2}, {"shadow", 1}}));
  EXPECT_EQ(counts(result, "wpq.coalesced"), (Counts{{"counter", 15}, {"mac", 14}}));
  EXPECT_EQ(result["wpq.commits"], 16U);
}

TEST(WritePendingQueue, TheOldestEntryLeavesWhenMoreThanHalfOf64Wait) {
  EXPECT_EQ(coalesced_when_rewritten(insecure, 32), 1U);
  EXPECT_EQ(coalesced_when_rewritten(insecure, 33), 0U);
}

TEST(WritePendingQueue, ThothsCombiningBufferLeavesIt56Entries) {
  // Half is 28, and the shadow table's block takes one of those.
  EXPECT_EQ(coalesced_when_rewritten(thoth, 27), 1U);
  EXPECT_EQ(coalesced_when_rewritten(thoth, 28), 0U);
}

TEST(WritePendingQueue, MetadataThatFillsItsOwnEntriesHoldsUpTheNextCommit) {
  // Six counter blocks queue for one bank. Shared entries would hold them all.
  const Settings scheme = secpm_no_cwr + one_bank;
  EXPECT_EQ(run(scheme, sweep(write, 6))["wpq.stalls"], 0U);
  EXPECT_EQ(run(scheme + with("wpq.metadata_entries", 4), sweep(write, 6))["wpq.stalls"], 2U);
  EXPECT_EQ(run(insecure + with("wpq.metadata_entries", 4), sweep(write, 64))["wpq.stalls"], 0U);
}

const Settings four_entries = one_bank + with("wpq.entries", 4);

TEST(WritePendingQueue, AFullQueueHoldsCommitsBackUntilTheDeviceIsDone) {
  // The fifth waits for one write and the sixth for two.
  const Result result = run(four_entries + no_coalescing, sweep(write, 6));
  EXPECT_EQ(result["wpq.stalls"], 2U);
  EXPECT_NEAR(nanoseconds(result, "wpq.stall_ps"), 523 + 2 * 523, link_slack_ns);
  EXPECT_NEAR(nanoseconds(result, "driver.time_ps"), 2 * 523, link_slack_ns);
}

TEST(WritePendingQueue, AWaitingCommitDrainsItWhateverTheThreshold) {
  EXPECT_NEAR(time_of(four_entries + with("wpq.drain_threshold", "100%"), sweep(write, 5)), 523,
              link_slack_ns);
}

TEST(WritePendingQueue, ACommitWaitsForRoomForAllOfItsBlocks) {
  // The first commit fills the queue with data, counter, MAC and shadow. The next has three blocks.
  EXPECT_NEAR(time_of(anubis + four_entries + no_coalescing, {write(1)}, {write(0)}), 3 * 523,
              link_slack_ns);
}

TEST(WritePendingQueue, AnEntryServesReadsUntilTheDeviceHasWrittenIt) {
  const Result early = run(no_coalescing, {write(0), wait(), pause(522), read(0)});
  EXPECT_EQ(early["wpq.forwarded_reads"], 1U);
  EXPECT_EQ(early["nvm.reads.data"], 0U);

  const Result late = run(no_coalescing, {write(0), wait(), pause(524), read(0)});
  EXPECT_EQ(late["wpq.forwarded_reads"], 0U);
  EXPECT_EQ(late["nvm.reads.data"], 1U);
}

TEST(WritePendingQueue, TheEngineForwardsAWriteThatHasNotReachedIt) {
  // The driver checks that the first read gets zeros, and the second the newer write.
  const Result result = run(anubis, {read(0), write(0), write(0), read(0)});
  EXPECT_EQ(result["requests.forwarded_reads"], 1U);
  EXPECT_EQ(result["wpq.forwarded_reads"], 0U);
  EXPECT_EQ(result["nvm.reads.data"], 1U);
}

TEST(PadLedger, SeesACounterThatRepeatsOrFallsBack) {
  wpq::PadLedger ledger;
  ledger.record({{7}, 1});
  ledger.record({{8}, 1});
  ledger.record({{7}, 3});
  EXPECT_EQ(ledger.reuses(), 0U);
  ledger.record({{7}, 3});
  EXPECT_EQ(ledger.reuses(), 1U);
  ledger.record({{7}, 1});
  ledger.record({{7}, 2});
  EXPECT_EQ(ledger.reuses(), 3U);
}

}  // namespace
}  // namespace secnvm::test
