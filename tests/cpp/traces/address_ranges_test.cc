#include "traces/address_ranges.h"

#include <gtest/gtest.h>

namespace secnvm {
namespace {

TEST(AddressRanges, RemovingKeepsWhatLiesOnEitherSide) {
  using FirstsByEnd = std::map<uint64_t, uint64_t>;
  AddressRanges ranges;
  ranges.add(10, 40);
  ranges.add(50, 60);
  ranges.remove(20, 30);
  EXPECT_EQ(ranges.firsts_by_end(), (FirstsByEnd{{20, 10}, {40, 30}, {60, 50}}));
  ranges.remove(35, 55);
  EXPECT_EQ(ranges.firsts_by_end(), (FirstsByEnd{{20, 10}, {35, 30}, {60, 55}}));
  ranges.remove(20, 30);  // Only a gap.
  ranges.remove(55, 70);
  EXPECT_EQ(ranges.firsts_by_end(), (FirstsByEnd{{20, 10}, {35, 30}}));
}

}  // namespace
}  // namespace secnvm
