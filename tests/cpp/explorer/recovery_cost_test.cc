// What each recovery reads and writes. A read takes 150 ns, a write 500, a hash or a pad 10.
#include "controller/pencil.h"
#include "explorer/recorded_run.h"

namespace secnvm::test {
namespace {

// 512 pages: 512 counter blocks under levels of 64, 8 and 1 nodes.
const Settings machine = {{"nvm.capacity", "8MiB"}, {"tree.min_levels", "1"}};

Explorer::Verdict after(const Settings& scheme, const Script& script) {
  Explorer::Verdict verdict = RecordedRun(scheme + machine, script).crash_at_the_end();
  EXPECT_FALSE(verdict.failure);
  return verdict;
}

template <class ByKind>
Counts named(const ByKind& blocks) {
  Counts found;
  for (size_t kind = 0; kind < blocks.size(); ++kind) {
    if (blocks[kind] > 0) found[name_of(static_cast<BlockKind>(kind))] = blocks[kind];
  }
  return found;
}

TEST(RecoveryCost, AFullRebuildReadsAndHashesTheWholeTree) {
  const auto verdict = after(write_back + persisting("write-through"), {write(0)});
  EXPECT_EQ(named(verdict.cost.reads), (Counts{{"counter", 512}, {"tree", 73}}));
  EXPECT_EQ(named(verdict.cost.writes), (Counts{{"tree", 3}}));
  EXPECT_NEAR(verdict.recovery_time.count() * 1e9, 585 * (150 + 10) + 3 * 500, 1e-3);
}

TEST(RecoveryCost, TriadStartsAboveTheLevelsThatItPersists) {
  const auto verdict = after(triad, {write(0)});
  EXPECT_EQ(named(verdict.cost.reads), (Counts{{"tree", 73}}));
  EXPECT_EQ(named(verdict.cost.writes), (Counts{{"tree", 2}}));
}

TEST(RecoveryCost, OsirisTriesEveryBlockOfMemory) {
  // The counter is 3 on chip and 0 in NVM, so this block takes three more pads than the others.
  const auto verdict = after(osiris, repeated(3, {write(0)}));
  EXPECT_EQ(named(verdict.cost.reads).at("data"), 512 * page);
  EXPECT_EQ(verdict.cost.pads, 512 * page + 3);
}

TEST(RecoveryCost, AnubisReadsItsTableAndTheChildrenOfEachDirtyNode) {
  // 2048 + 64 slots, 16 to a block.
  EXPECT_EQ(named(after(anubis, {write(0)}).cost.reads),
            (Counts{{"shadow", 132}, {"counter", 8}, {"tree", 1}}));
}

TEST(RecoveryCost, ScueSumsEveryLeafAndSignsTheNodesThatWereStale) {
  // The level of one node is the root, on chip.
  const auto verdict = after(scue, {write(0)});
  EXPECT_EQ(named(verdict.cost.reads), (Counts{{"counter", 512}, {"tree", 72}}));
  EXPECT_EQ(named(verdict.cost.writes), (Counts{{"tree", 2}}));
}

TEST(RecoveryCost, WithAnAidScueReadsAStaleNodeItsChildrenAndItsAncestors) {
  EXPECT_EQ(named(after(scue_star, {write(0)}).cost.reads),
            (Counts{{"shadow", 1}, {"counter", 8}, {"tree", 1 + 1}}));
  EXPECT_EQ(named(after(scue_agit, {write(0)}).cost.reads),
            (Counts{{"shadow", 132}, {"counter", 8}, {"tree", 1 + 1}}));
}

TEST(RecoveryCost, ATreeThatLosesNoNodeNeedsNoRecovery) {
  EXPECT_EQ(after(sit_plp, {write(0)}).recovery_time.count(), 0);
  EXPECT_EQ(after(bmf_ideal, {write(0)}).recovery_time.count(), 0);
}

TEST(RecoveryCost, WithEccBitsAnubisTriesOnlyTheShadowedPages) {
  EXPECT_EQ(named(after(anubis_ecc, {write(0), write(page)}).cost.reads).at("data"), 2 * page);
}

TEST(RecoveryCost, AFullPubOf64MiBTakesThothsSevenSeconds) {
  // Footnote 5: each block is read, and each of its 9 entries takes 3 reads, 2 hashes and 2 writes.
  const double seconds = 512.0 * 1024 * (150 + 9 * (3 * 150 + 2 * 10 + 2 * 500)) * 1e-9;
  EXPECT_NEAR(seconds, 7, 0.05);
  EXPECT_NEAR(after(thoth + with("pub.threshold", "100%"), {write(0)}).recovery_time.count(),
              seconds, 1e-4);
}

TEST(RecoveryCost, ThothReadsThreeBlocksForEachEntry) {
  // 72 entries stay in the combining buffer, and 18 fill two blocks of the PUB.
  const auto verdict = after(thoth + with("pub.prefilled", "false"), sweep(write, 90));
  EXPECT_EQ(named(verdict.cost.reads), (Counts{{"pub", 2},
                                               {"data", 90},
                                               {"mac", 90},
                                               {"counter", 90 + 8},
                                               {"tree", 1},
                                               {"shadow", 132}}));
  EXPECT_EQ(named(verdict.cost.writes), (Counts{{"counter", 90}, {"mac", 90}}));
}

}  // namespace
}  // namespace secnvm::test
