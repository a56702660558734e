#include "tree_updater/seal.h"

#include "tree_updater/store_bench.h"

namespace secnvm::test {
namespace {

using tree_updater::Seal;

// Changes a counter block as a write does.
Commit sealed_write(StoreBench& bench, BlockNumber counters, size_t step) {
  const tree_updater::Job job = bench.holding(counters);
  Seal seal(bench.scheme, bench.store, job);
  seal.install({counters, 0, step}, value_of_step(step, bench.blank().size()),
               *bench.scheme.counter_persistence);
  bench.scheme.protocol->written(counters, seal);
  return seal.commit;
}

TEST(Seal, ACommitHasTheLevelsThatAreWrittenThroughAndTheOthersTurnDirty) {
  StoreBench bench(triad);
  const Commit commit = sealed_write(bench, bench.at(0, 0), 1);
  ASSERT_EQ(commit.blocks.size(), 2U);
  EXPECT_EQ(commit.blocks[1].block, bench.at(1, 0));
  for (unsigned level = 0; level < 4; ++level) {
    EXPECT_EQ(bench.store.is_dirty(bench.at(level, 0)), level >= 2) << level;
  }
  ASSERT_EQ(commit.registers.size(), 1U);
  EXPECT_EQ(commit.registers[0].value,
            bench.scheme.digest(bench.at(3, 0), bench.store.contents(bench.at(3, 0))));
}

TEST(Seal, AnUpdateStopsAtAnInnerRootWhichThenComesBackUpToDate) {
  StoreBench bench(bmf);
  const BlockNumber counters = bench.at(0, 3);
  const BlockNumber node = bench.at(1, 0);
  const tree_updater::Job job = bench.holding(node);
  Seal(bench.scheme, bench.store, job).make_inner_root(node);
  EXPECT_EQ(sealed_write(bench, counters, 1).blocks.size(), 1U);
  EXPECT_TRUE(bench.store.contents(node).is_zero());

  Seal(bench.scheme, bench.store, job).end_inner_root(node);
  EXPECT_EQ(bench.scheme.tree->entry({node, 3}, bench.store.contents(node)),
            bench.scheme.digest(counters, bench.store.contents(counters)));
  EXPECT_EQ(sealed_write(bench, counters, 2).blocks.size(), 4U);
}

}  // namespace
}  // namespace secnvm::test
