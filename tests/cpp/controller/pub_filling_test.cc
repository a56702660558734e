// The combining buffer and its merging (Thoth §IV-C), and the FIFO that evicts from its threshold
// on.
#include "controller/pencil.h"
#include "traces/trace_file.h"

namespace secnvm::test {
namespace {

TEST(CombiningBuffer, MergesUpdatesOfOneDataBlock) {
  const Result result = run(thoth, repeated(100, {write(0)}));
  EXPECT_EQ(result["pcb.updates"], 100U);
  EXPECT_EQ(result["pcb.merges"], 99U);
  EXPECT_DOUBLE_EQ(result.ratio("pcb.merge_rate"), 0.99);
  EXPECT_EQ(result["nvm.writes.pub"], 0U);
}

TEST(CombiningBuffer, RemembersEightBlocksOfNineUpdates) {
  EXPECT_EQ(run(thoth, sweep(write, 72) + Script{write(0)})["pcb.merges"], 1U);
  // The 73rd sends the updates of blocks 0 to 8 to the FIFO.
  EXPECT_EQ(run(thoth, sweep(write, 73) + Script{write(8)})["pcb.merges"], 0U);
  EXPECT_EQ(run(thoth, sweep(write, 73) + Script{write(9)})["pcb.merges"], 1U);
}

TEST(Pub, CostsAWriteForEachBlockAppended) {
  EXPECT_EQ(run(thoth, sweep(write, 72))["nvm.writes.pub"], 0U);
  const Result result = run(thoth, sweep(write, 73));
  EXPECT_EQ(result["nvm.writes.pub"], 1U);
  EXPECT_EQ(result["nvm.reads.pub"], 0U);
  // 80% of 64 MiB ÷ 128 B is 419,430.4.
  EXPECT_EQ(result["pub.blocks_per_turnover"], 419'431U);
}

// The threshold is 4 blocks of 5. The combining buffer is one block, so update 9k + 1 appends the
// kth.
const Settings five_blocks = thoth + with("pub.size", 5 * 128) + with("pcb.share", "0%");

TEST(Pub, EvictsNothingUntilItsThreshold) {
  const Result result = run(five_blocks, sweep(write, 45));
  EXPECT_EQ(result["pub.evicted_blocks"], 0U);
  EXPECT_DOUBLE_EQ(result.ratio("pub.turnovers"), 0.8);
}

TEST(Pub, EvictsItsOldestBlockForOneRead) {
  const Result result = run(five_blocks, sweep(write, 46));
  EXPECT_EQ(result["pub.evicted_blocks"], 1U);
  EXPECT_EQ(result["nvm.reads.pub"], 1U);
  EXPECT_EQ(result["pub.evicted_updates"], 9U);
  EXPECT_DOUBLE_EQ(result.ratio("pub.turnovers"), 1);
}

}  // namespace
}  // namespace secnvm::test
