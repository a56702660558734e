// The NVM reads and writes of each scheme, by kind.
#include "controller/pencil.h"

namespace secnvm::test {
namespace {

// The script writes 200 blocks in a row. They share 25 MAC blocks and one parent of counter
// blocks, which has 8 more nodes above it in a tree of 10 levels.
struct Geometry {
  uint64_t block_bytes;
  uint64_t pages;       // 200 ÷ block_bytes, rounded up
  uint64_t pub_blocks;  // With n to a block, (200 - 8n) ÷ n rounded up: 8n stay on chip.
};

class Traffic : public testing::TestWithParam<Geometry> {
 protected:
  static Result writing(const Settings& scheme) {
    return run(scheme + no_coalescing + with("block_bytes", GetParam().block_bytes),
               sweep(write, 200));
  }
  const uint64_t pages = GetParam().pages;
};
INSTANTIATE_TEST_SUITE_P(BlockBytes, Traffic,
                         testing::Values(Geometry{64, 4, 42}, Geometry{128, 2, 15},
                                         Geometry{256, 1, 3}),
                         [](const auto& each) { return std::to_string(each.param.block_bytes); });

TEST_P(Traffic, InsecureMovesOnlyData) {
  const Result result = writing(insecure);
  EXPECT_EQ(counts(result, "nvm.writes"), (Counts{{"data", 200}}));
  EXPECT_EQ(counts(result, "nvm.reads"), Counts{});
}

TEST_P(Traffic, EncryptedFetchesEachCounterBlockOnce) {
  const Result result = writing(encrypted);
  EXPECT_EQ(counts(result, "nvm.writes"), (Counts{{"data", 200}}));
  EXPECT_EQ(counts(result, "nvm.reads"), (Counts{{"counter", pages}}));
}

TEST_P(Traffic, WriteBackKeepsItsMetadataOnChip) {
  const Result result = writing(write_back);
  EXPECT_EQ(counts(result, "nvm.writes"), (Counts{{"data", 200}}));
  EXPECT_EQ(counts(result, "nvm.reads"), (Counts{{"counter", pages}, {"mac", 25}, {"tree", 9}}));
}

TEST_P(Traffic, AnubisWritesThreeBlocksForEachAndShadowsTheParentOnce) {
  const Result result = writing(anubis);
  EXPECT_EQ(counts(result, "nvm.writes"),
            (Counts{{"data", 200}, {"counter", 200}, {"mac", 200}, {"shadow", 1}}));
  EXPECT_EQ(result["nvm.writes.total"], 601U);
  EXPECT_EQ(counts(result, "nvm.reads"), (Counts{{"counter", pages}, {"mac", 25}, {"tree", 9}}));
}

TEST_P(Traffic, ThothWritesPackedUpdatesInPlaceOfCountersAndMacs) {
  const uint64_t pub = GetParam().pub_blocks;
  for (const Settings& scheme : {thoth, thoth_wtbc}) {
    const Result result = writing(scheme);
    EXPECT_EQ(counts(result, "nvm.writes"), (Counts{{"data", 200}, {"pub", pub}, {"shadow", 1}}));
    EXPECT_EQ(counts(result, "nvm.reads"), (Counts{{"counter", pages}, {"mac", 25}, {"tree", 9}}));
  }
}

TEST_P(Traffic, ReadsWriteNothing) {
  for (const Settings& scheme : {write_back, anubis, thoth}) {
    const Result result =
        run(scheme + with("block_bytes", GetParam().block_bytes), sweep(read, 200));
    EXPECT_EQ(counts(result, "nvm.writes"), Counts{});
    EXPECT_EQ(counts(result, "nvm.reads"),
              (Counts{{"data", 200}, {"counter", pages}, {"mac", 25}, {"tree", 9}}));
  }
}

TEST_P(Traffic, WriteBackWritesWhatItsCachesEvict) {
  // Each of three pages pushes out the one before it.
  const uint64_t bytes = GetParam().block_bytes;
  const Result result = run(write_back + with("block_bytes", bytes) +
                                with("counter_cache.size", bytes) + with("mac_cache.size", bytes),
                            one_at_a_time(sweep(write, 3, bytes)));
  EXPECT_EQ(counts(result, "nvm.writes"), (Counts{{"data", 3}, {"counter", 2}, {"mac", 2}}));
}

}  // namespace
}  // namespace secnvm::test
