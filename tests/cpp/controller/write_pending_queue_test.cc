// Merging, the watermarks, back-pressure and forwarding. At the device, a write takes
// tCWD + burst + tWR = 13 + 10 + 500 = 523 ns.
#include "controller/pencil.h"
#include "write_pending_queue/pad_ledger.h"
#include "write_pending_queue/scheduler.h"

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

TEST(WritePendingQueue, ABurstBeginsWhenMoreThanHalfOf64Wait) {
  EXPECT_EQ(coalesced_when_rewritten(insecure, 32), 1U);
  EXPECT_EQ(coalesced_when_rewritten(insecure, 33), 0U);
}

TEST(WritePendingQueue, ABurstTakesTheOldestEntriesDownToTheLowWatermark) {
  // 33 entries wait, and 17 go.
  const auto merges = [](uint64_t block) {
    const Script script = sweep(write, 33) + Script{pause(20'000), write(block)};
    return run(one_bank, script)["wpq.coalesced.data"];
  };
  EXPECT_EQ(merges(16), 0U);
  EXPECT_EQ(merges(17), 1U);
}

TEST(WritePendingQueue, AnEntryMergesUntilItsBankStartsIt) {
  // Block 2 waits behind block 0, which keeps the bank for 523 ns.
  const auto writes = [](uint64_t nanoseconds) {
    const Script script = {write(0), write(2), pause(nanoseconds), write(2)};
    return run(one_bank + with("wpq.drain_threshold", "0%"), script)["nvm.writes.data"];
  };
  EXPECT_EQ(writes(522), 2U);
  EXPECT_EQ(writes(524), 3U);
}

TEST(WritePendingQueue, AHotBlockNeverHasTwoWaitingEntries) {
  const Script script = repeated(50, {write(0), wait(), pause(100)});
  const Settings eager = with("wpq.drain_threshold", "0%");
  EXPECT_EQ(run(eager, script)["wpq.most_waiting_copies.data"], 1U);
  EXPECT_GT(run(eager + with("wpq.merge", "false"), script)["wpq.most_waiting_copies.data"], 1U);
}

TEST(WritePendingQueue, AnEntryForAReadyBankPassesOlderOnesForABusyBank) {
  // Blocks 0, 32 and 64 lie in the first bank, and block 2 in the second. The bus delays it 10 ns.
  const Result result = run(no_coalescing, sweep(write, 3, 32) + Script{write(2)});
  EXPECT_NEAR(result.ratio("latency.array_write_ns"), (523 + 2 * 523 + 3 * 523 + 533) / 4.0,
              link_slack_ns);
}

TEST(WritePendingQueue, AReadWaitsForItsBanksShareOfABurst) {
  // The fifth write begins a burst of three, of which one starts at once.
  const Settings queue = one_bank + with("wpq.entries", 8);
  EXPECT_NEAR(time_of(queue, {read(100)}, sweep(write, 4)), 175, link_slack_ns);
  EXPECT_NEAR(time_of(queue, {read(100)}, sweep(write, 5)), 3 * 523 + 175, link_slack_ns);
}

TEST(WritePendingQueue, ABurstCanHoldTheReadsOfIdleBanksToo) {
  // All five writes are the first bank's, and the burst ends when the third starts.

  const auto wait_of_a_read = [](const char* holds) {
    const Settings queue = with("wpq.entries", 8) + with("wpq.burst_holds", holds);
    return time_of(queue, {read(16)}, sweep(write, 5, 32));
  };
  EXPECT_NEAR(wait_of_a_read("bank"), 175, link_slack_ns);
  EXPECT_NEAR(wait_of_a_read("channel"), 2 * 523 + 175, link_slack_ns);
}

TEST(WritePendingQueue, ARowHitPassesOlderReadsUpToTheCap) {
  // Block 0 opens a row of 8. A read of the next row waits while the other seven are asked for.
  const Script script = {read(0), read(8), read(1), read(2), read(3),
                         read(4), read(5), read(6), read(7)};
  const auto hits = [&](uint64_t cap) {
    return run(one_bank + with("nvm.row_size", "1KiB") + with("wpq.row_hit_cap", cap),
               script)["nvm.row_hits"];
  };
  EXPECT_EQ(hits(7), 7U);
  EXPECT_EQ(hits(4), 6U);
}

TEST(WritePendingQueue, ARowThatIsBeingWrittenTakesARowfulOfHitsBeforeAnOlderEntry) {
  // Block 0 opens a row of 8, and block 8 waits. It goes after 8 hits, so a ninth write misses.
  const auto hits = [](const char* mode, uint64_t later_writes) {
    const Script script = Script{write(0), write(8)} + repeated(later_writes, {write(1)});
    const Settings queue = one_bank + no_coalescing + with("nvm.row_size", "1KiB");
    return run(queue + with("nvm.write_mode", mode), script)["nvm.write_row_hits"];
  };
  EXPECT_EQ(hits("recovery", 8), 8U);
  EXPECT_EQ(hits("recovery", 10), 9U);
  // This bank is ready only once its write is over.
  EXPECT_EQ(hits("pulse", 8), 7U);
}

TEST(WritePendingQueue, AWriteReachesTheArrayWithTheEntryThatItMergedInto) {
  // Block 2's entry is written by 1046 ns, and its second write came at 100 ns.
  const Script script = {write(0), write(2), pause(100), write(2)};
  const Result result = run(one_bank + with("wpq.drain_threshold", "0%"), script);
  EXPECT_NEAR(result.ratio("latency.write_ns"), 0, link_slack_ns);
  EXPECT_NEAR(result.ratio("latency.array_write_ns"), (523 + 1046 + 946) / 3.0, link_slack_ns);
}

TEST(WritePendingQueue, WhenTheLastEntriesAreDrainedChangesNoLatency) {
  const auto latency = [](const char* interval) {
    return run(with("conductor.probe_interval", interval), sweep(write, 5))
        .ratio("latency.array_write_ns");
  };
  EXPECT_NEAR(latency("3us"), latency("100us"), link_slack_ns);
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

TEST(WritePendingQueue, ARequestThatComesBeforeTheDeviceHasNamedItsBanksWaitsForThat) {
  Graph graph = driven_machine(insecure, {read(0)});
  for (Graph::Link& link : graph.links) {
    if (link.a.port == "nvm") link.latency = "100ns";
  }
  const Result result{EmbeddedHost(graph).run()};
  expect_healthy(result);
  EXPECT_NEAR(nanoseconds(result, "driver.time_ps"), 3 * 100 + 175, link_slack_ns);
}

TEST(Scheduler, AWriteNeverPassesAnOlderReadOfItsBlock) {
  const Settings settings = with("wpq.drain_threshold", "0%");
  const Scheme scheme(settings);
  Statistics statistics;
  const auto read_goes_first = [&](uint64_t written) {
    wpq::Scheduler scheduler(settings, scheme, statistics);
    scheduler.set_banks(settings, {1});
    scheduler.add(wpq::WaitingRead{{0, {5}}, {}});
    scheduler.add(wpq::Entry{{written}, {}});
    const auto first = scheduler.start_next();
    return std::holds_alternative<wpq::WaitingRead>(required(first));
  };
  EXPECT_TRUE(read_goes_first(5));
  EXPECT_FALSE(read_goes_first(6));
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
