// AMNT and the dynamic forest, on 512 counter blocks under levels of 64, 8 and 1 nodes. A node of
// the middle level covers 64 pages.
#include "controller/pencil.h"
#include "explorer/recorded_run.h"
#include "journal/journal.h"
#include "policies/scheme.h"

namespace secnvm::test {
namespace {

const Settings small_tree =
    no_coalescing + Settings{{"nvm.capacity", "8MiB"}, {"tree.min_levels", "1"}};
const Settings amnt_of_64_pages = amnt + small_tree + with("amnt.level", 2);

// Round the blocks of a page, so that no counter overflows.
Script writes_to(uint64_t hot_page, uint64_t count) {
  Script script;
  for (uint64_t i = 0; i < count; ++i) script.push_back(write(hot_page * page + i % page));
  return one_at_a_time(script);
}

uint64_t nodes_written_by(const Settings& settings, const Script& script, const Script& before) {
  return run(settings, before + script)["nvm.writes.tree"] -
         run(settings, before)["nvm.writes.tree"];
}

using Positions = std::vector<std::pair<unsigned, uint64_t>>;

Positions roots_after(const Settings& settings, const Script& script) {
  const RecordedRun recorded(settings, script);
  const Scheme scheme(settings);
  Positions found;
  for (const BlockNumber node :
       inner_roots(boot_image(settings + with("boot.journal", recorded.path("journal"))))) {
    const auto [level, index] = scheme.layout.position_of(node);
    found.emplace_back(level, index);
  }
  return found;
}

TEST(Amnt, OnlyWritesOutsideTheSubtreePersistNodes) {
  const Script elected = writes_to(0, 32);
  EXPECT_EQ(nodes_written_by(amnt_of_64_pages, writes_to(63, 10), elected), 0U);
  EXPECT_EQ(nodes_written_by(amnt_of_64_pages, writes_to(64, 10), elected), 10U * 3);
}

TEST(Amnt, AnUpdateInTheSubtreeTakesTwoHashesAndNotFour) {
  const Script before = writes_to(64, 1) + writes_to(0, 32);
  EXPECT_NEAR(time_of(amnt_of_64_pages, {write(64 * page)}, before) -
                  time_of(amnt_of_64_pages, {write(0)}, before),
              2 * 10, link_slack_ns);
}

TEST(Amnt, TheSubtreeFollowsTheHotRegion) {
  const Script moved = writes_to(0, 64) + writes_to(200, 32);
  EXPECT_EQ(roots_after(amnt_of_64_pages, writes_to(0, 64)), (Positions{{2, 0}}));
  EXPECT_EQ(roots_after(amnt_of_64_pages, moved), (Positions{{2, 3}}));
  EXPECT_EQ(nodes_written_by(amnt_of_64_pages, writes_to(200, 10), moved), 0U);
  EXPECT_EQ(nodes_written_by(amnt_of_64_pages, writes_to(0, 10), moved), 10U * 3);
}

TEST(Amnt, AnotherSubtreeNeedsHalfOfTheWrites) {
  const auto after = [](uint64_t rivals) {
    return roots_after(amnt_of_64_pages,
                       writes_to(0, 32 + 8) + writes_to(200, rivals) + writes_to(400, 24 - rivals));
  };
  EXPECT_EQ(after(15), (Positions{{2, 0}}));
  EXPECT_EQ(after(16), (Positions{{2, 3}}));
}

TEST(Amnt, AMovePersistsTheDirtyNodesAndThePathToTheRoot) {
  // Two dirty nodes, the old subtree's root and the top node; and the branch of the 32nd write.
  const Script before = writes_to(0, 32 + 16) + writes_to(8, 16) + writes_to(200, 31);
  EXPECT_EQ(nodes_written_by(amnt_of_64_pages, writes_to(200, 1), before), 2U + 2 + 3);
}

TEST(Amnt, RecoveryGrowsWithTheSubtreeAndNotWithTheCapacity) {
  const auto recovery = [](const char* capacity, uint64_t level) {
    const Settings settings =
        amnt + small_tree + with("nvm.capacity", capacity) + with("amnt.level", level);
    const Explorer::Verdict verdict = RecordedRun(settings, writes_to(0, 40)).crash_at_the_end();
    EXPECT_FALSE(verdict.failure);
    return verdict.recovery_time.count() * 1e9;
  };
  // A block is read in 150 ns and hashed in 10. A stale node is written in 500.
  EXPECT_NEAR(recovery("8MiB", 2), (64 + 8) * 160 + 500, 1e-3);
  EXPECT_NEAR(recovery("512MiB", 4), (64 + 8) * 160 + 500, 1e-3);
  EXPECT_NEAR(recovery("512MiB", 3), (512 + 64 + 8) * 160 + 2 * 500, 1e-3);
}

TEST(DynamicForest, EachIntervalBringsARootOneLevelNearerToTheWrites) {
  EXPECT_EQ(roots_after(bmf + small_tree, writes_to(0, 31)), Positions{});
  for (uint64_t intervals = 0; intervals <= 4; ++intervals) {
    EXPECT_EQ(nodes_written_by(bmf + small_tree, writes_to(0, 10), writes_to(0, 32 * intervals)),
              10 * (3 - std::min<uint64_t>(intervals, 3)));
  }
}

TEST(DynamicForest, ReadsCountTooAndNoRootIsPrunedAtTheThreshold) {
  const auto after = [](uint64_t threshold) {
    return roots_after(bmf + small_tree + with("bmf.threshold", threshold),
                       one_at_a_time(sweep(read, 32)));
  };
  EXPECT_EQ(after(32), Positions{});
  EXPECT_EQ(after(31), (Positions{{3, 0}}));
}

TEST(DynamicForest, AFullSetMergesItsColdRootsAsTheHotRegionMoves) {
  const Settings two_inner_roots = bmf + small_tree + with("bmf.roots", 3);
  const Script first = writes_to(0, 128);
  const Script moved = first + writes_to(200, 256);
  EXPECT_EQ(roots_after(two_inner_roots, first).front(), (std::pair<unsigned, uint64_t>{1, 0}));
  EXPECT_EQ(roots_after(two_inner_roots, moved), (Positions{{1, 25}, {2, 3}}));
  EXPECT_EQ(nodes_written_by(two_inner_roots, writes_to(200, 10), moved), 0U);
  EXPECT_EQ(nodes_written_by(two_inner_roots, writes_to(0, 10), moved), 10U * 3);
}

TEST(DynamicForest, LosesNoNodeAndNeedsNoRecovery) {
  const Explorer::Verdict verdict =
      RecordedRun(bmf + small_tree, writes_to(0, 70)).crash_at_the_end();
  EXPECT_FALSE(verdict.failure);
  EXPECT_EQ(verdict.recovery_time.count(), 0);
}

// Writes come in bursts, so that some are in flight on both sides of each move, prune and merge.
TEST(MovingRoots, EveryPointOfAMoveAPruneAndAMergeRecovers) {
  Script script;
  for (const uint64_t hot : {0, 200, 8, 400, 0, 200}) {
    const Script burst = repeated(6, {write(hot * page), pause(30)});
    script = script + sweep(write, 4, 9 * page) + repeated(4, burst + Script{wait()});
  }
  const Settings eager_to_move = {
      {"amnt.history", "8"}, {"bmf.roots", "3"}, {"bmf.interval", "4"}, {"bmf.threshold", "1"}};
  for (const auto& [scheme, change] :
       {std::pair{amnt_of_64_pages, "amnt.moves"}, std::pair{bmf + small_tree, "bmf.merges"}}) {
    const RecordedRun recorded(scheme + eager_to_move + with("wpq.merge", "true"), script);
    EXPECT_GE(recorded.result()[change], 3U) << change;
    EXPECT_TRUE(recovers_everywhere(recorded.explore(Explorer::SecondCrash::all))) << change;
  }
}

}  // namespace
}  // namespace secnvm::test
