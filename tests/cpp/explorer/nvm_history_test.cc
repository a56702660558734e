#include "audit/nvm_history.h"

#include "support/machines.h"

namespace secnvm::test {
namespace {

BlockWrite data_block_holding(BlockNumber block, uint64_t word) {
  BlockWrite write{block, BlockKind::data, Block(128)};
  write.contents.set_word(0, word);
  return write;
}

TEST(NvmHistory, ABlockIsZeroUntilItsFirstWriteAndKeepsEachValueUntilItsNext) {
  const Scheme scheme(anubis);
  NvmHistory nvm(scheme);
  nvm.add_instant({data_block_holding({5}, 11)});
  nvm.add_instant({data_block_holding({6}, 22)});
  nvm.add_instant({data_block_holding({5}, 33)});
  EXPECT_EQ(nvm.version({5}, 0).contents.word(0), 0U);
  EXPECT_EQ(nvm.version({5}, 2).contents.word(0), 11U);
  EXPECT_EQ(nvm.present({5}).contents.word(0), 33U);
}

// A MAC block serves 8 data blocks, and a counter block 128.
TEST(NvmHistory, TheMetadataOfWrittenDataIsACandidateBeforeItIsWritten) {
  const Scheme scheme(anubis);
  NvmHistory nvm(scheme);
  for (const uint64_t block : {0, 7, 8, 128}) nvm.add_instant({data_block_holding({block}, 1)});
  EXPECT_EQ(nvm.candidates(BlockKind::mac, false).size(), 3U);
  EXPECT_EQ(nvm.candidates(BlockKind::counter, false).size(), 2U);
  EXPECT_TRUE(nvm.candidates(BlockKind::counter, /*written_only=*/true).empty());
}

}  // namespace
}  // namespace secnvm::test
