// SGX-style trees and SCUE. At 4 GHz a lookup takes 0.5 ns, and a pad, a MAC or an HMAC 10 ns. The
// tree has 10 levels, of which the last is the root, on chip.
#include <set>

#include "controller/pencil.h"
#include "explorer/recorded_run.h"
#include "journal/journal.h"
#include "support/register_files.h"

namespace secnvm::test {
namespace {

double write_after_a_read(const Settings& scheme) {
  return time_of(scheme + flat_device, {write(1)}, {read(0)});
}

// The counter block stays on chip, and its parent does not.
const Settings one_cached_node = with("tree_cache.size", 128);

TEST(CounterTree, TableTwosSixteenGigabytesTakeNineLevels) {
  const Scheme scheme(scue + with("block_bytes", 64) + with("nvm.capacity", "16GiB") +
                      with("tree.min_levels", 1));
  EXPECT_EQ(scheme.layout.height(), 9U);
  EXPECT_EQ(scheme.layout.levels(), 8U);
}

TEST(CounterTree, OnlyTheShortcutDoesNotWaitForAMissingParent) {
  EXPECT_GT(write_after_a_read(sit_lazy + one_cached_node), 150 + 10 + 10);
  EXPECT_GT(write_after_a_read(sit_eager + one_cached_node), 150 + 10 + 10);
  EXPECT_NEAR(write_after_a_read(scue + one_cached_node), 0.5 + 10 + 10, link_slack_ns);
}

TEST(CounterTree, PlpPersistsTheWholeBranchAndTheForestNoneOfIt) {
  const Script script = one_at_a_time(sweep(write, 3));
  EXPECT_EQ(counts(run(sit_plp + no_coalescing, script), "nvm.writes"),
            (Counts{{"data", 3}, {"counter", 3}, {"tree", 3 * 8}}));
  const Result forest = run(bmf_ideal + no_coalescing, script);
  EXPECT_EQ(counts(forest, "nvm.writes"), (Counts{{"data", 3}, {"counter", 3}}));
  EXPECT_EQ(counts(forest, "nvm.reads"), (Counts{{"counter", 1}}));
}

TEST(CounterTree, ASignatureNoticesTheSameChangeInTwoPiecesOfALargeBlock) {
  for (const Settings& settings : {sit_lazy, sgx}) {
    const Scheme scheme(settings);
    BlockWrite node{scheme.layout.block_at({1, 0}), BlockKind::tree, Block(128)};
    scheme.tree->sign(node, 5);
    EXPECT_TRUE(scheme.tree->agrees(node, 5));
    node.contents[0] = node.contents[64] = 1;
    EXPECT_FALSE(scheme.tree->agrees(node, 5));
  }
}

TEST(Scue, ALeafThatComesBackWhileItsParentIsOnItsWayRaisesNoAlarm) {
  // Page 64's counter block pushes out page 0's, which the queue then serves at once.
  const Settings tiny = scue + one_cached_node + with("counter_cache.size", 128);
  const Result result =
      run(tiny, {read(0), wait(), write(1), wait(), read(64 * page), pause(1), read(2), read(1)});
  EXPECT_GT(result["wpq.forwarded_reads"], 1U);
  EXPECT_GT(result["metadata_cache.merged_misses"], 0U);
}

TEST(Scue, TheRecoveryRootCountsWritesWhileTheRunningRootWaitsForEvictions) {
  const RecordedRun recorded(scue, sweep(write, 5, page) + sweep(write, 2, page));
  const DurableImage image = boot_image(scue + with("boot.journal", recorded.path("journal")));
  EXPECT_EQ(image.read(Register{file::recovery_root}), 7U);
  EXPECT_EQ(image.read(root_register), 0U);
}

TEST(Scue, ALeafsSumGrowsThroughAnOverflowWhereThatOfItsMinorsRepeats) {
  const Scheme scheme(scue + with("counters.minor_bits", 2));
  const Slot slot = scheme.layout.counter_of({0});
  Block counters(128);
  std::vector<uint64_t> sums;
  std::set<uint64_t> sums_of_minors;
  for (int writes = 0; writes < 5; ++writes) {
    counters = scheme.counters->incremented(slot, counters).counters;
    sums.push_back(scheme.digest(slot.block, counters));
    sums_of_minors.insert(scheme.counters->minors().get(counters, 0));
  }
  // The fourth write takes all 128 counters to 4.
  EXPECT_EQ(sums, (std::vector<uint64_t>{1, 2, 3, 4 * 128, 4 * 128 + 1}));
  EXPECT_EQ(sums_of_minors.size(), 4U);
}

TEST(Scue, AnHmacIsInItsBlockUnlessTheCountersFillThat) {
  for (const auto& [minor_bits, beside] : std::map<uint64_t, size_t>{{6, 0}, {7, 8}}) {
    const Settings settings =
        scue + with("block_bytes", 64) + with("counters.minor_bits", minor_bits);
    const RecordedRun recorded(settings, {write(0)});
    const DurableImage image =
        boot_image(settings + with("boot.journal", recorded.path("journal")));
    const BlockNumber leaf = Scheme(settings).layout.counter_of({0}).block;
    EXPECT_EQ(image.co_located(leaf).mac.size(), beside);
    EXPECT_EQ(image.read(leaf).word(7) == 0, beside > 0);
  }
}

TEST(Scue, TheShadowTableIsWrittenForEachStaleNodeAndTheBitmapForEachLineThatLeaves) {
  // A line has the bits of 1,024 nodes, with 8 pages under each.
  const Script script = one_at_a_time(sweep(write, 20, page * 8 * 1025));
  EXPECT_EQ(run(scue_agit + no_coalescing, script)["nvm.writes.shadow"], 20U);
  const Result star = run(scue_star + no_coalescing, script);
  EXPECT_EQ(star["nvm.writes.shadow"], 20U - 16);
  EXPECT_EQ(star["nvm.reads.shadow"], 20U);
}

TEST(Scue, AFastRecoveryNoticesALeafThatWentBackUnderAStaleParent) {
  for (const Settings& aided : {scue_star, scue_agit}) {
    // Page 1's sum reaches NVM in its parent, which page 0 then makes stale again.
    const Settings settings =
        aided + with("tree.min_levels", 1) + with("nvm.capacity", "1MiB") + one_cached_node;
    const RecordedRun recorded(settings, one_at_a_time({write(page), read(8 * page), write(0)}));
    DurableImage image = boot_image(settings + with("boot.journal", recorded.path("journal")));
    const Scheme scheme(settings);
    EXPECT_FALSE(Recovery(settings, scheme, image).alarm());

    const Slot leaf = scheme.layout.counter_of({page});
    image.write({leaf.block, BlockKind::counter, Block(128)});
    image.write({{page}, BlockKind::data, Block(128)});
    EXPECT_TRUE(Recovery(settings, scheme, image).alarm());
    // With the parent's copy wiped too, only the running root is left to tell.
    image.write({scheme.layout.block_at({1, 0}), BlockKind::tree, Block(128)});
    EXPECT_TRUE(Recovery(settings, scheme, image).alarm());
  }
}

TEST(CrashWindow, TheEagerTreeFailsExactlyWhileARootUpdateIsPending) {
  const RecordedRun recorded(sit_eager, one_at_a_time(sweep(write, 10, 3 * page)));
  Explorer explorer(recorded.settings(), 0);
  EXPECT_EQ(explorer.commits(), 2 * 10U);
  for (uint64_t point = 1; point <= explorer.commits(); ++point) {
    explorer.advance_to(point);
    const bool in_window = point % 2 == 1;
    EXPECT_EQ(explorer.crash(Explorer::SecondCrash::none).failure.has_value(), in_window);
    if (!in_window) continue;
    // §III-B's 40 cycles.
    EXPECT_EQ(explorer.next_instant() - explorer.instant(), std::chrono::nanoseconds(10));
  }
}

TEST(CrashWindow, TheLazyTreeFailsAfterEveryWrite) {
  const RecordedRun recorded(sit_lazy, one_at_a_time(sweep(write, 10, 3 * page)));
  EXPECT_EQ(recorded.explore().failures.size(), 10U);
}

// Each write of one page pushes out the other's counter block, which raises its parent's counter.
const Settings two_bit_nodes = sc64 + with("policy.counters", "sgx") + with("tree.arity", 8) +
                               with("counters.minor_bits", 2) + with("counter_cache.size", 128);

TEST(NodeOverflow, SignsEveryOtherChildAnew) {
  const auto write_backs = [](size_t times) {
    return one_at_a_time(repeated(times, {write(0), read(16 * 8)}) + sweep(read, 8, 16));
  };
  EXPECT_EQ(run(two_bit_nodes, write_backs(3))["tree.node_overflows"], 0U);
  const Result result = run(two_bit_nodes + no_coalescing, write_backs(4));
  EXPECT_EQ(result["tree.node_overflows"], 1U);
  EXPECT_EQ(result["tree.resigned_blocks"], 7U);
  EXPECT_EQ(result["nvm.writes.counter"], 4 + 7U);
}

}  // namespace
}  // namespace secnvm::test
