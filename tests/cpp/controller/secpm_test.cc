// SecPM's write reduction (§3.4.3) and its re-encryption in the background (§3.5).
#include "controller/pencil.h"

namespace secnvm::test {
namespace {

const Settings small_blocks = with("block_bytes", 64);
// The paper's figures have the queue drain in order, which it does into a single bank.
const Settings in_order = small_blocks + one_bank;

TEST(WriteReduction, FlushingAPageCosts65WritesInPlaceOf128) {
  const Script one_page = sweep(write, 64);
  EXPECT_EQ(counts(run(secpm_no_cwr + in_order, one_page), "nvm.writes"),
            (Counts{{"data", 64}, {"counter", 64}}));
  EXPECT_EQ(counts(run(secpm + in_order, one_page), "nvm.writes"),
            (Counts{{"data", 64}, {"counter", 1}}));
}

TEST(WriteReduction, MovesTheEntryToTheTailWhereAMergeLeavesItInPlace) {
  // A burst takes 5 of 9 entries. Merged in place, the counter block leaves with the first burst,
  // after 8 writes, and then with every second one, after 9 more.
  const Settings queue = in_order + with("wpq.entries", 16);
  const Script one_page = one_at_a_time(sweep(write, 64));
  EXPECT_EQ(run(secpm + queue, one_page)["nvm.writes.counter"], 1U);
  EXPECT_EQ(run(secpm_no_cwr + queue + with("wpq.merge", "true"), one_page)["nvm.writes.counter"],
            8U);
}

TEST(WriteReduction, LeavesDataAlone) {
  EXPECT_EQ(counts(run(secpm, repeated(5, {write(0)})), "nvm.writes"),
            (Counts{{"data", 5}, {"counter", 1}}));
}

// The overflow is committed. One block at a time, each is read in 150 ns and encrypted in 10.
double latency_during_reencryption(uint64_t block) {
  const Settings settings = secpm + small_blocks + flat_device +
                            with("engine.reencryption_window", 1) + with("wpq.entries", 512);
  const Script overflow = Script{read(64)} + repeated(128, {write(0)});
  return time_of(settings, {read(block)}, overflow);
}

TEST(Reencryption, HoldsUpNoOtherPage) {
  EXPECT_NEAR(latency_during_reencryption(65), 150, link_slack_ns);
}

TEST(Reencryption, HoldsUpNoBlockThatIsDone) {
  // It comes from the queue, so only the lookup and the pad remain.
  EXPECT_NEAR(latency_during_reencryption(0), 10.5, link_slack_ns);
}

TEST(Reencryption, HoldsUpAPendingBlockUntilItsOwnTurnOnly) {
  // Block 1's read began when the overflow's pad did, 10 ns before its commit.
  EXPECT_NEAR(latency_during_reencryption(2), 2 * 160.5 - 10 + 10.5, link_slack_ns);
}

TEST(Reencryption, HashesNoTreeNodeAgain) {
  EXPECT_EQ(run(anubis, repeated(128, {write(0)}))["tree.node_updates"], 128U);
}

}  // namespace
}  // namespace secnvm::test
