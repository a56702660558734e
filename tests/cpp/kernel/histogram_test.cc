#include "kernel/histogram.h"

#include <gtest/gtest.h>

namespace secnvm::test {
namespace {

TEST(Histogram, AnEmptyOneGivesZero) { EXPECT_EQ(Histogram().percentile(50), 0); }

TEST(Histogram, APercentileIsTheFirstValueThatReachesIt) {
  Histogram histogram;
  for (uint64_t value = 1; value <= 100; ++value) histogram.record(value);
  EXPECT_EQ(histogram.percentile(50), 50);
  EXPECT_EQ(histogram.percentile(99), 99);
}

TEST(Histogram, AUniformDistributionIsRightToOnePercentAtAnyScale) {
  for (const uint64_t step : {1ULL, 37ULL, 1'000'003ULL, 1ULL << 40U}) {
    Histogram histogram;
    for (uint64_t rank = 1; rank <= 10'000; ++rank) histogram.record(rank * step);
    EXPECT_NEAR(histogram.percentile(50) / static_cast<double>(step), 5000, 50);
    EXPECT_NEAR(histogram.percentile(99) / static_cast<double>(step), 9900, 99);
  }
}

TEST(Histogram, UnitsAreCombinedByTheirValuesAndNotByTheirPercentiles) {
  Histogram fast;
  Histogram slow;
  for (int count = 0; count < 98; ++count) fast.record(150'000);
  for (int count = 0; count < 2; ++count) slow.record(1'000'001);
  fast.combine(slow);
  EXPECT_EQ(fast.percentile(50), 150'000);
  EXPECT_EQ(fast.percentile(99), 1'000'001);
}

}  // namespace
}  // namespace secnvm::test
